import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  AnswerUnsealing,
  ReadUnsealedTrace,
  RequestUnsealing,
  type SealedItem,
  Unsealings,
  type UnsealingView,
} from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import { NewUnsealing, UnsealedItem, Unsealing, UnsealingsQuery } from './unsealings.dto.js';

const APPROVERS = ['auditor', 'reviewer', 'admin'] as const;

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
