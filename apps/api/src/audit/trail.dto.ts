import type { CommitView } from '#oversight/trail';
import type { DomainEvent } from '#core/ledger';
import { id, integer, Optional } from '#core/validation';
import { PageQuery, TimedPageQuery } from '../http/paging.js';
import { Actor, Always } from '../http/replies.js';

export class TrailQuery extends TimedPageQuery {
  @Optional(id) userId?: string;
  @Optional(id, 'Such as `org-policy`.') stream?: string;
  @Optional(id) traceId?: string;
  @Optional(id, 'The id of an API key or a session.') actorId?: string;
}

export class StreamQuery extends PageQuery {
  @Optional(integer(0, Number.MAX_SAFE_INTEGER), 'Begin with the first commit at or after it.') fromRevision?: number;
}

export class Commit implements CommitView {
  @Always('integer') position!: number;
  @Always('string') stream!: string;
  @Always('integer', 'Of its first event.') revision!: number;
  @Always('string') hash!: string;
  @Always('string') previousHash!: string;
  @Always('time') at!: string;
  @Always('string') command!: string;
  @Always({ list: Actor }) actor!: Actor[];
  @Always('string') traceId!: string;
  @Always('object', 'The command and every outside fact that its decision used.') input!: unknown;
  @Always({ list: 'object' }) events!: DomainEvent[];
}
