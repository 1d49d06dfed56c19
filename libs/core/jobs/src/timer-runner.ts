import { Logger } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { backoffMs, CONCURRENCY, type Job, type JobRunner, MAX_BACKOFF_MS } from './job.js';
import { type Clock, pause } from '#core/time';

const MAX_BACKING_OFF = 100_000;

/** Runs jobs in this process. */
export class TimerRunner implements JobRunner {
  private readonly logger = new Logger(TimerRunner.name);
  private readonly backingOff = new LRUCache<string, { attempts: number; notBefore: number }>({ max: MAX_BACKING_OFF });

  constructor(private readonly clock: Clock) {}

  async run(jobs: readonly Job[], signal: AbortSignal): Promise<void> {
    await Promise.all(jobs.map((job) => this.repeat(job, signal)));
  }

  private async repeat(job: Job, signal: AbortSignal): Promise<void> {
    const running = new Map<string, Promise<unknown>>();
    while (!signal.aborted) {
      await this.sweep(job, running, signal).catch((error: unknown) =>
        this.logger.error(`Could not find due ${job.name} work`, error),
      );
      await pause(job.everyMs, signal);
    }
    await Promise.all(running.values());
  }

  private async sweep(job: Job, running: Map<string, Promise<unknown>>, signal: AbortSignal): Promise<void> {
    for await (const id of job.due(this.clock.now())) {
      if (signal.aborted) return;
      const waitMs = (this.backingOff.get(`${job.name} ${id}`)?.notBefore ?? 0) - this.clock.now();
      // A longer wait was set by a clock that has since been put back.
      if (running.has(id) || (waitMs > 0 && waitMs <= MAX_BACKOFF_MS)) continue;
      running.set(
        id,
        this.attempt(job, id).then(() => running.delete(id)),
      );
      if (running.size >= CONCURRENCY) await Promise.race(running.values());
    }
  }

  private async attempt(job: Job, id: string): Promise<void> {
    const key = `${job.name} ${id}`;
    const result = await job
      .run(id)
      .catch((error: unknown) => this.logger.error(`The ${job.name} job failed for ${id}`, error));
    if (result === 'done') {
      this.backingOff.delete(key);
      return;
    }
    const attempts = (this.backingOff.get(key)?.attempts ?? 0) + 1;
    this.backingOff.set(key, { attempts, notBefore: this.clock.now() + backoffMs(attempts) });
  }
}
