import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { visitQueues } from '#core/jobs';
import { Refusal } from '#core/refusal';
import { Jobs } from '../jobs.js';

/** Tries failed jobs again now: all of them, those of one kind, or those for one id. Returns how many. */
export class RetryFailedJobs extends LedgerCommand<{ job?: string; id?: string }, number> {}

@CommandHandler(RetryFailedJobs)
export class RetryFailedJobsHandler implements ICommandHandler<RetryFailedJobs> {
  constructor(private readonly jobs: Jobs) {}

  async execute({ input: { job, id } }: RetryFailedJobs): Promise<number> {
    const names = this.jobs.names(job);
    const counts = await visitQueues(this.jobs.address(), (queues) =>
      Promise.all(names.map((name) => queues.retry(name, id))),
    );
    const retried = counts.reduce((sum, count) => sum + count, 0);
    if (id !== undefined && retried === 0)
      throw new Refusal('not_found', 'failed_job_not_found', 'No failed job has that id.');
    return retried;
  }
}
