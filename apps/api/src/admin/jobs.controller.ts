import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { mapPage, type Page, pagedById } from '#core/database';
import { toIso } from '#core/time';
import { line, Optional } from '#core/validation';
import { Jobs } from '#oversight/operations';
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
  constructor(private readonly jobs: Jobs) {}

  @Get('failed')
  @Operation({ summary: 'List the jobs that have used up their attempts', roles: ['admin'], pageOf: FailedJob })
  async listFailedJobs(@Query() query: PageQuery): Promise<Page<FailedJob>> {
    const keyed = (await this.jobs.failed()).map((failure) => ({ id: `${failure.job} ${failure.id}`, failure }));
    return mapPage(await pagedById(query, keyed), ({ failure }) => ({ ...failure, failedAt: toIso(failure.failedAt) }));
  }

  @Post('retry')
  @Operation({ summary: 'Try failed jobs again now', roles: ['admin'], returns: RetriedJobs })
  async retryFailedJobs(@Body() choice: JobChoice): Promise<RetriedJobs> {
    return { retried: await this.jobs.retry(choice) };
  }
}
