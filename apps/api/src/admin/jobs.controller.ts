import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Caller } from '#context/identity';
import { mapPage, type Page, pagedById } from '#core/database';
import { toIso } from '#core/time';
import { line, Optional } from '#core/validation';
import { Jobs, RetryFailedJobs } from '#oversight/operations';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always } from '../http/replies.js';

class FailedJob {
  @Always('string', 'The kind, such as `settlement`.') job!: string;
  @Always('string', 'What it works on, such as a payment.') id!: string;
  @Always('integer') attempts!: number;
  @Always('time') failedAt!: string;
  @Always('string') reason!: string;
}

class JobChoice {
  @Optional(line(100), 'Only this kind.') job?: string;
  @Optional(line(500), 'Only this one.') id?: string;
}

class RetriedJobs {
  @Always('integer') retried!: number;
}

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
