import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type CommitView, Trail } from '#oversight/trail';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { userStream } from '#core/ledger';
import { invalid } from '#core/validation';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { Commit, StreamQuery, TrailQuery } from './trail.dto.js';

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
