import { ApiPropertyOptional } from '@nestjs/swagger';
import {
  type SealedItem,
  UNSEALING_STATUSES,
  type UnsealingRequest,
  type UnsealingStatus,
  type UnsealingView,
} from '#oversight/unsealing';
import { id, integer, line, oneOf, Optional, Required } from '#core/validation';
import { PageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';

const MAX_MINUTES = 24 * 60;

export class NewUnsealing implements UnsealingRequest {
  @Required(id) traceId!: string;
  @Required(line(500), 'Why you need to see it. The approver reads this.') reason!: string;
  @Optional(integer(1, MAX_MINUTES), 'How long it lasts from its approval. 60 by default.') minutes?: number;
}

export class UnsealingsQuery extends PageQuery {
  @Optional(oneOf(UNSEALING_STATUSES)) status?: UnsealingStatus;
  @Optional(id) traceId?: string;
}

class TraceExtent {
  @Always('integer') commits!: number;
  @Always('integer', 'More than one means that the trace concerns several users, or the organisation too.')
  streams!: number;
}

export class Unsealing implements UnsealingView {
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

export class UnsealedItem implements SealedItem {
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
