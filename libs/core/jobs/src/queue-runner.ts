import { Logger } from '@nestjs/common';
import { DelayedError, type Job as QueuedJob, type JobsOptions, type Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { type Clock, pause } from '#core/time';
import { backoffMs, CONCURRENCY, type Job, type JobRunner } from './job.js';
import { connectRedis, type QueueAddress, queueIdOf, Queues, RECONNECT_MS, type Work } from './queues.js';

const ADD_PAGE = 500;
/** Work that does not fit in the queue stays due in the read model, where a later sweep finds it. */
const MAX_WAITING = 10_000;
const MAX_REVIVED_PER_SWEEP = 100;
/** A sweep rests for this many times as long as it took, so that a large backlog leaves time to work on it. */
const SWEEP_REST_FACTOR = 4;
/** A running job's lock is renewed however long it runs. A dead worker's lapses, and another worker takes the job. */
const LOCK_MS = 10_000;
const STALLED_CHECK_MS = 2_500;
const AFTER_REDIS_ERROR_MS = 1_000;
const LAST_REPORT_MS = 250;
const COMPLAIN_EVERY_MS = 10_000;

export interface QueueLimits {
  /** How many jobs of a kind that calls a provider may start each second, on all workers together. */
  readonly providerJobsPerSecond: number;
  /** After this many errors a job is listed as failed. */
  readonly attempts: number;
  /** How long a failed job rests before it is tried again unasked. */
  readonly failedRestMs: number;
}

/** Runs jobs through BullMQ. Redis only shares the work out: each sweep puts back whatever it has lost. */
export class QueueRunner implements JobRunner {
  private readonly logger = new Logger(QueueRunner.name);
  private complainedAt = -Infinity;

  constructor(
    private readonly address: QueueAddress,
    private readonly limits: QueueLimits,
    private readonly clock: Clock,
  ) {}

  async run(jobs: readonly Job[], signal: AbortSignal): Promise<void> {
    const queues = new Queues(this.address, this.complain);
    // A worker closed during an outage opens its blocking connection again, whose retries would keep the process alive.
    const retryStrategy = (): number | null => (signal.aborted ? null : RECONNECT_MS);
    const connection = connectRedis(this.address.url, { maxRetriesPerRequest: null, retryStrategy }, this.complain);
    // Every worker listens to the one connection.
    connection.setMaxListeners(0);
    try {
      await Promise.all(jobs.map((job) => this.serve(job, queues, connection, signal)));
    } finally {
      connection.disconnect();
      await queues.close();
    }
  }

  private async serve(job: Job, queues: Queues, connection: Redis, signal: AbortSignal): Promise<void> {
    const running = new Set<Promise<void>>();
    const worker = this.startWorker(job, connection, (queued) => {
      const attempt = signal.aborted ? postpone(queued, 0) : this.attempt(job, queued);
      running.add(attempt);
      return attempt.finally(() => running.delete(attempt));
    });
    while (!signal.aborted) {
      if (!queues.isConnected) {
        await pause(Math.min(job.everyMs, AFTER_REDIS_ERROR_MS), signal);
        continue;
      }
      const startedAt = performance.now();
      await this.sweep(job, queues.of(job.name), signal).catch((error: unknown) =>
        this.logger.error(`Could not queue due ${job.name} work`, error),
      );
      const restMs = Math.min((performance.now() - startedAt) * SWEEP_REST_FACTOR, LOCK_MS);
      await pause(Math.max(job.everyMs, restMs), signal);
    }
    // BullMQ's own graceful close waits for Redis, for ever if it is down. A result that is lost only repeats a job.
    await worker.pause(true);
    await Promise.allSettled(running);
    await pause(LAST_REPORT_MS);
    await worker.close(true);
  }

  private startWorker(job: Job, connection: Redis, run: (queued: QueuedJob<Work>) => Promise<void>): Worker<Work> {
    const worker = new Worker<Work>(job.name, run, {
      connection,
      prefix: this.address.prefix,
      concurrency: CONCURRENCY,
      limiter: job.callsProvider ? { max: this.limits.providerJobsPerSecond, duration: 1_000 } : undefined,
      lockDuration: LOCK_MS,
      stalledInterval: STALLED_CHECK_MS,
      maxStalledCount: this.limits.attempts,
      runRetryDelay: AFTER_REDIS_ERROR_MS,
      settings: { backoffStrategy: backoffMs },
    });
    return worker.on('error', this.complain);
  }

  private async attempt(job: Job, queued: QueuedJob<Work>): Promise<void> {
    const { id } = queued.data;
    const result = await job.run(id).catch((error: unknown) => {
      this.logger.error(`The ${job.name} job failed for ${id}`, error);
      throw error instanceof Error ? error : new Error(String(error));
    });
    if (result === 'later') await postpone(queued, backoffMs(queued.attemptsStarted));
  }

  /** Adding an id that the queue holds does nothing, even if that job has failed. So failed jobs are revived here. */
  private async sweep(job: Job, queue: Queue<Work>, signal: AbortSignal): Promise<void> {
    const rested = await this.restedFailures(queue);
    for await (const ids of inPages(job.due(this.clock.now()))) {
      if (signal.aborted || (await queue.getWaitingCount()) >= MAX_WAITING) return;
      await queue.addBulk(ids.map((id) => ({ name: job.name, data: { id }, opts: this.optionsFor(id) })));
      // Another worker may get there first, and if none does the next sweep tries again.
      await Promise.allSettled(ids.flatMap((id) => rested.get(id)?.retry() ?? []));
      for (const id of ids) rested.delete(id);
    }
    await Promise.all([...rested.keys()].map((noLongerDue) => queue.remove(queueIdOf(noLongerDue))));
  }

  private async restedFailures(queue: Queue<Work>): Promise<Map<string, QueuedJob<Work>>> {
    const oldest = await queue.getJobs('failed', 0, MAX_REVIVED_PER_SWEEP - 1, true);
    const rested = oldest.filter(({ finishedOn = 0 }) => finishedOn + this.limits.failedRestMs <= Date.now());
    return new Map(rested.map((queued) => [queued.data.id, queued]));
  }

  private optionsFor(id: string): JobsOptions {
    const { attempts } = this.limits;
    return { jobId: queueIdOf(id), attempts, backoff: { type: 'custom' }, removeOnComplete: true, stackTraceLimit: 0 };
  }

  /** While Redis is down, every connection reports it twice a second. */
  private readonly complain = (error: Error): void => {
    if (performance.now() < this.complainedAt + COMPLAIN_EVERY_MS) return;
    this.complainedAt = performance.now();
    this.logger.error('Redis failed. Jobs go on when it is back.', error);
  };
}

/** Puts a job back without counting an attempt. */
async function postpone(queued: QueuedJob<Work>, delayMs: number): Promise<never> {
  await queued.moveToDelayed(Date.now() + delayMs, queued.token);
  throw new DelayedError();
}

async function* inPages(ids: AsyncIterable<string>): AsyncGenerator<string[]> {
  const page: string[] = [];
  for await (const id of ids) if (page.push(id) === ADD_PAGE) yield page.splice(0);
  if (page.length > 0) yield page;
}
