import { once } from 'node:events';
import { Queue } from 'bullmq';
import { Redis, type RedisOptions } from 'ioredis';
import { unavailable } from '#core/refusal';

export const RECONNECT_MS = 500;
const ANSWER_TIMEOUT_MS = 5_000;
/** Nothing here reads BullMQ's stream of events. */
const MAX_EVENTS = 100;
/** The most failures that are listed for each kind of job. */
const MAX_LISTED_FAILURES = 1_000;

export interface QueueAddress {
  readonly url: string;
  /** Starts every key, and keeps deployments that share a server apart. */
  readonly prefix: string;
}

export interface Work {
  readonly id: string;
}

export interface FailedJob {
  readonly job: string;
  readonly id: string;
  readonly attempts: number;
  readonly failedAt: number;
  readonly reason: string;
}

/** BullMQ refuses an id that is a number or has a colon. */
export function queueIdOf(id: string): string {
  return `work-${encodeURIComponent(id)}`;
}

export function connectRedis(url: string, options: RedisOptions, onError: (error: Error) => void): Redis {
  const retryStrategy = (): number => RECONNECT_MS;
  return new Redis(url, { retryStrategy, connectTimeout: ANSWER_TIMEOUT_MS, ...options }).on('error', onError);
}

/** One queue for each kind of job, so that a slow kind holds up no other. Calls fail at once while Redis is down. */
export class Queues {
  private readonly redis: Redis;
  private readonly queues = new Map<string, Queue<Work>>();

  constructor(
    private readonly address: QueueAddress,
    private readonly onError: (error: Error) => void = () => undefined,
  ) {
    this.redis = connectRedis(address.url, { enableOfflineQueue: false, commandTimeout: ANSWER_TIMEOUT_MS }, onError);
  }

  /** For an operator's command: connects, works and disconnects. */
  static async visit<Result>(address: QueueAddress, work: (queues: Queues) => Promise<Result>): Promise<Result> {
    const queues = new Queues(address);
    try {
      await once(queues.redis, 'ready');
      return await work(queues);
    } catch (error) {
      throw unavailable('queue_unavailable', 'Redis, which holds the job queues, cannot be used.', error);
    } finally {
      await queues.close();
    }
  }

  get isConnected(): boolean {
    return this.redis.status === 'ready';
  }

  of(job: string): Queue<Work> {
    const known = this.queues.get(job);
    if (known) return known;
    const queue = new Queue<Work>(job, {
      connection: this.redis,
      prefix: this.address.prefix,
      streams: { events: { maxLen: MAX_EVENTS } },
      // A queue whose first exchange with the server fails stays broken, so it makes none. Workers check the version.
      skipWaitingForReady: true,
      skipVersionCheck: true,
    });
    this.queues.set(job, queue.on('error', this.onError));
    return queue;
  }

  /** The most recent first. */
  async failed(job: string): Promise<FailedJob[]> {
    const entries = await this.of(job).getFailed(0, MAX_LISTED_FAILURES - 1);
    return entries.map(({ data, attemptsMade, finishedOn, timestamp, failedReason }) => ({
      job,
      id: data.id,
      attempts: attemptsMade,
      failedAt: finishedOn ?? timestamp,
      reason: failedReason,
    }));
  }

  /** Gives one failed job, or all of the kind, another attempt now. Returns how many there were. */
  async retry(job: string, id?: string): Promise<number> {
    const queue = this.of(job);
    if (id === undefined) {
      const count = await queue.getFailedCount();
      await queue.retryJobs({ state: 'failed' });
      return count;
    }
    const entry = await queue.getJob(queueIdOf(id));
    if (!entry || !(await entry.isFailed())) return 0;
    await entry.retry();
    return 1;
  }

  async close(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.close()));
    this.redis.disconnect();
  }
}
