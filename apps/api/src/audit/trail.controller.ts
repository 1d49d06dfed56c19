import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type CommitView, Trail } from '#oversight/trail';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { type DomainEvent, userStream } from '#core/ledger';
import { id, integer, invalid, Optional } from '#core/validation';
import { Operation } from '../http/operation.js';
import { PageQuery, TimedPageQuery } from '../http/paging.js';
import { Actor, Always } from '../http/replies.js';
import { Path } from '../http/validation.js';

class TrailQuery extends TimedPageQuery {
  @Optional(id) userId?: string;
  @Optional(id, 'Such as `org-policy`.') stream?: string;
  @Optional(id) traceId?: string;
  @Optional(id, 'The id of an API key or a session.') actorId?: string;
}

class StreamQuery extends PageQuery {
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

@ApiTags('Audit')
@Controller('v1/audit')
export class TrailController {
  constructor(
    private readonly trail: Trail,
    private readonly users: Users,
  ) {}

  @Get('trail')
  @Operation({ summary: 'Search the audit trail, newest first', roles: ['auditor'], pageOf: Commit })
  async searchTrail(@Query() query: TrailQuery): Promise<Page<CommitView>> {
    const userKey = await this.users.keyOf(query.userId);
    if (userKey !== undefined && query.stream !== undefined) throw invalid('Give userId or stream, not both');
    return this.trail.commits(userKey === undefined ? query : { ...query, stream: userStream(userKey) });
  }

  @Get('streams/:id')
  @Operation({
    summary: "Read a stream's commits, oldest first",
    description: "The id is a stream's name, such as `org-policy`, or the `stream` of a user's state.",
    roles: ['auditor'],
    pageOf: Commit,
  })
  readStream(@Path() name: string, @Query() query: StreamQuery): Promise<Page<CommitView>> {
    return this.trail.stream(name, query);
  }
}
