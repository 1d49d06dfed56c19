import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Caller } from '#context/identity';
import { mapPage, type Page, pagedById } from '#core/database';
import { toIso } from '#core/time';
import { Jobs, RetryFailedJobs } from '#oversight/operations';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { FailedJob, JobChoice, RetriedJobs } from './jobs.dto.js';

@ApiTags('Administration')
@Controller('v1/jobs')
export class JobsController {
  constructor(
    private readonly jobs: Jobs,
    private readonly commands: CommandBus,
  ) {}

  @Get('failed')
  @Operation({ summary: 'List the jobs that have used up their attempts', roles: ['admin'], pageOf: FailedJob })
  async listFailedJobs(@Query() query: PageQuery): Promise<Page<FailedJob>> {
    const keyed = (await this.jobs.failed()).map((failure) => ({ id: `${failure.job} ${failure.id}`, failure }));
    return mapPage(await pagedById(query, keyed), ({ failure }) => ({ ...failure, failedAt: toIso(failure.failedAt) }));
  }

  @Post('retry')
  @Operation({ summary: 'Try failed jobs again now', roles: ['admin'], returns: RetriedJobs })
  async retryFailedJobs(@Body() choice: JobChoice, @By() caller: Caller): Promise<RetriedJobs> {
    return { retried: await this.commands.execute(new RetryFailedJobs(choice, caller)) };
  }
}
