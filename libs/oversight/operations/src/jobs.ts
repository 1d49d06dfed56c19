import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { z } from 'zod';
import { Deployment } from '#context/directory';
import { Features } from '#core/features';
import {
  type FailedJob,
  type Job,
  type JobRunner,
  openQueueRunner,
  type QueueAddress,
  TimerRunner,
  visitQueues,
} from '#core/jobs';
import { CheckedClock } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';

const ATTEMPTS = 5;
const FAILED_REST_MS = 60_000;

const queueEnvironment = z.object({ PROVIDER_JOBS_PER_SECOND: z.coerce.number().int().min(1).default(20) });

/** The deployment's jobs: through BullMQ when it has Redis, and otherwise on timers. */
@Injectable()
export class Jobs {
  private readonly providerJobsPerSecond: number;

  constructor(
    private readonly settings: Settings,
    private readonly deployment: Deployment,
    private readonly clock: CheckedClock,
    private readonly features: Features,
    private readonly services: ModuleRef,
  ) {
    this.providerJobsPerSecond = settings.parse(queueEnvironment).PROVIDER_JOBS_PER_SECOND;
  }

  get all(): Job[] {
    return this.features.all('jobs').map((job) => this.services.get(job, { strict: false }));
  }

  async run(signal: AbortSignal): Promise<void> {
    const jobs = this.all.map((job) => pausedByClock(job, this.clock));
    await (await this.runner()).run(jobs, signal);
  }

  async failed(): Promise<FailedJob[]> {
    const lists = await visitQueues(this.address(), (queues) =>
      Promise.all(this.names().map((name) => queues.failed(name))),
    );
    return lists.flat();
  }

  private async runner(): Promise<JobRunner> {
    if (this.settings.values.REDIS_URL === undefined) return new TimerRunner(this.clock);
    const { providerJobsPerSecond } = this;
    const limits = { providerJobsPerSecond, attempts: ATTEMPTS, failedRestMs: FAILED_REST_MS };
    return openQueueRunner(this.address(), limits, this.clock);
  }

  names(only?: string): string[] {
    const names = this.all.map(({ name }) => name);
    if (only === undefined) return names;
    if (names.includes(only)) return [only];
    throw new Refusal('invalid', 'unknown_job', `There is no such job. There are: ${names.join(', ')}.`);
  }

  address(): QueueAddress {
    const url = this.settings.values.REDIS_URL;
    if (url !== undefined) return { url, prefix: `countersign:${this.deployment.id}` };
    throw new Refusal(
      'conflict',
      'no_job_queue',
      'REDIS_URL is not set, so there is no list of failed jobs. Timers log each error and keep trying.',
    );
  }
}

/** A job works only while the clock can be trusted, since providers and receivers are told the machine's own time. */
export function pausedByClock(job: Job, clock: CheckedClock): Job {
  const { name, everyMs, callsProvider, isIrreversible = false } = job;
  const mayWork = (): boolean => !clock.refusal && !(isIrreversible && clock.hasJustJumped);
  return {
    name,
    everyMs,
    callsProvider,
    async *due(now) {
      if (mayWork()) yield* job.due(now);
    },
    run: (id) => (mayWork() ? job.run(id) : Promise.resolve('later')),
  };
}
