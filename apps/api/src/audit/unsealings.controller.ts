import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiPropertyOptional, ApiTags } from '@nestjs/swagger';
import {
  AnswerUnsealing,
  ReadUnsealedTrace,
  RequestUnsealing,
  type SealedItem,
  UNSEALING_STATUSES,
  type UnsealingRequest,
  Unsealings,
  type UnsealingStatus,
  type UnsealingView,
} from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { id, integer, line, oneOf, Optional, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

const MAX_MINUTES = 24 * 60;
const APPROVERS = ['auditor', 'reviewer', 'admin'] as const;

class NewUnsealing implements UnsealingRequest {
  @Required(id) traceId!: string;
  @Required(line(500), 'Why you need to see it. The approver reads this.') reason!: string;
  @Optional(integer(1, MAX_MINUTES), 'How long it lasts from its approval. 60 by default.') minutes?: number;
}

class UnsealingsQuery extends PageQuery {
  @Optional(oneOf(UNSEALING_STATUSES)) status?: UnsealingStatus;
  @Optional(id) traceId?: string;
}

class TraceExtent {
  @Always('integer') commits!: number;
  @Always('integer', 'More than one means that the trace concerns several users, or the organisation too.')
  streams!: number;
}

class Unsealing implements UnsealingView {
  @Always('string') id!: string;
  @Always(UNSEALING_STATUSES) status!: UnsealingStatus;
  @Always('string') traceId!: string;
  @Always(TraceExtent, 'When it was asked for.') extent!: TraceExtent;
  @Always('string') reason!: string;
  @Always('integer') minutes!: number;
  @Always(Actor) requestedBy!: Actor;
  @Sometimes(Actor) approvedBy?: Actor;
  @Sometimes(Actor) endedBy?: Actor;
  @Always('integer') reads!: number;
  @Always('time') createdAt!: string;
  @Always('time', 'Of the request while it waits, and then of the approval.') expiresAt!: string;
}

class UnsealedItem implements SealedItem {
  @Always('string', "The event's.") type!: string;
  @Always('string') stream!: string;
  @Always('integer') revision!: number;
  @Always('time') at!: string;
  @Always('string') field!: string;
  @Sometimes('string') text?: string;
  @ApiPropertyOptional({
    description: 'In place of `text`, for what has a structure.',
    oneOf: [
      { type: 'object', additionalProperties: true },
      { type: 'array', items: {} },
    ],
  })
  json?: unknown;
  @Sometimes(['erased', 'not_offered'], 'Why it has neither.') withheld?: SealedItem['withheld'];
}

@ApiTags('Audit')
@Controller('v1/audit/unsealings')
export class UnsealingsController {
  constructor(
    private readonly unsealings: Unsealings,
    private readonly commands: CommandBus,
  ) {}

  @Post()
  @Operation({
    summary: "Ask to see one trace's sealed content",
    roles: ['auditor'],
    creates: true,
    returns: Unsealing,
  })
  requestUnsealing(@Body() request: NewUnsealing, @By() caller: Caller): Promise<UnsealingView> {
    return this.commands.execute(new RequestUnsealing(request, caller));
  }

  @Get()
  @Operation({ summary: 'List the last 1,000 requests to unseal, newest first', roles: APPROVERS, pageOf: Unsealing })
  listUnsealings(@Query() query: UnsealingsQuery): Promise<Page<UnsealingView>> {
    return this.unsealings.list(query);
  }

  @Get(':id')
  @Operation({ summary: 'Get a request to unseal', roles: APPROVERS, returns: Unsealing })
  getUnsealing(@Path() unsealingId: string): Promise<UnsealingView> {
    return this.unsealings.get(unsealingId);
  }

  @Post(':id/approve')
  @Operation({ summary: "Approve another principal's request to unseal", roles: APPROVERS, returns: Unsealing })
  approveUnsealing(@Path() unsealingId: string, @By() caller: Caller): Promise<UnsealingView> {
    return this.commands.execute(new AnswerUnsealing({ unsealingId, answer: 'approve' }, caller));
  }

  @Post(':id/end')
  @Operation({
    summary: 'Decline a request to unseal, or revoke its approval',
    roles: APPROVERS,
    stops: true,
    returns: Unsealing,
  })
  endUnsealing(@Path() unsealingId: string, @By() caller: Caller): Promise<UnsealingView> {
    return this.commands.execute(new AnswerUnsealing({ unsealingId, answer: 'end' }, caller));
  }

  @Post(':id/read')
  @Operation({
    summary: "Read the trace's sealed content, oldest first",
    description:
      'Only for whoever asked, while the approval lasts. Each reading is recorded first. `limit` counts commits.',
    roles: ['auditor'],
    pageOf: UnsealedItem,
  })
  readUnsealed(
    @Path() unsealingId: string,
    @Query() query: PageQuery,
    @By() caller: Caller,
  ): Promise<Page<SealedItem>> {
    return this.commands.execute(new ReadUnsealedTrace({ unsealingId, page: query }, caller));
  }
}
