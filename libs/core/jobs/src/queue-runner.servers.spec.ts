import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { Clock, pause } from '#core/time';
import { freePort } from '../../../../test/support/ports.js';
import { anyRedis, type Redis, startRedis } from '../../../../test/support/redis.js';
import { eventually } from '../../../../test/support/service.js';
import type { Job, JobResult } from './job.js';
import { type QueueLimits, QueueRunner } from './queue-runner.js';
import { type QueueAddress, Queues } from './queues.js';

Logger.overrideLogger(false);

/** Work that stays due until a run says that it is done, as it does in a read model. */
class Chores implements Job {
  name = 'chores';
  everyMs = 25;
  callsProvider = false;
  readonly open: Set<string>;
  readonly runs: { id: string; at: number }[] = [];

  constructor(
    ids: string[],
    public work: (id: string) => JobResult | Promise<JobResult> = () => 'done',
  ) {
    this.open = new Set(ids);
  }

  async *due() {
    yield* await Promise.resolve([...this.open]);
  }

  async run(id: string) {
    if (!this.open.has(id)) return 'done';
    this.runs.push({ id, at: Date.now() });
    const result = await this.work(id);
    if (result === 'done') this.open.delete(id);
    return result;
  }

  finished() {
    return eventually(() => expect([...this.open]).toEqual([]));
  }
}

const broken = () => Promise.reject(new Error('The till is locked'));
const numbered = (count: number) => Array.from({ length: count }, (_, index) => String(index));

let redis: Redis;
let address: QueueAddress;
const stops: (() => Promise<void>)[] = [];

function start(jobs: Job[], limits: Partial<QueueLimits> = {}, at = address) {
  const stopping = new AbortController();
  const all = { providerJobsPerSecond: 1_000, attempts: 1, failedRestMs: 600_000, ...limits };
  const running = new QueueRunner(at, all, new Clock()).run(jobs, stopping.signal);
  const stop = () => {
    stopping.abort();
    return running;
  };
  stops.push(stop);
  return stop;
}

const failed = () => Queues.visit(address, (queues) => queues.failed('chores'));
const retry = (id?: string) => Queues.visit(address, (queues) => queues.retry('chores', id));
const failuresReach = (count: number) => eventually(async () => expect(await failed()).toHaveLength(count));

beforeAll(async () => (redis = await anyRedis()));
beforeEach(() => (address = { url: redis.url, prefix: `test:${randomUUID()}` }));
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));
afterAll(() => redis.stop());

it('runs each id once on two workers, whatever the id looks like', async () => {
  const ids = [...numbered(600), '0:a', 'stripe:2027-01-01', 'a b/支付', ''];
  const chores = new Chores(ids, () => pause(5).then(() => 'done'));
  start([chores]);
  start([chores]);
  await chores.finished();
  expect(chores.runs.map(({ id }) => id).sort()).toEqual(ids.sort());
});

it('backs off from work that is still open, and does not count that as failing', async () => {
  const chores: Chores = new Chores(['a'], () => (chores.runs.length < 3 ? 'later' : 'done'));
  start([chores]);
  await chores.finished();
  const [first, second, third] = chores.runs.map(({ at }) => at);
  expect(second! - first!).toBeGreaterThanOrEqual(990);
  expect(third! - second!).toBeGreaterThanOrEqual(1_990);
  expect(await failed()).toEqual([]);
});

it('lists jobs that have used up their attempts, and retries one or all', async () => {
  const chores = new Chores(['a:1', 'b', 'c'], broken);
  start([chores], { attempts: 2 });
  await failuresReach(3);
  expect(await failed()).toContainEqual(
    expect.objectContaining({ job: 'chores', id: 'a:1', attempts: 2, reason: 'The till is locked' }),
  );
  expect(chores.runs).toHaveLength(6);

  chores.work = () => 'done';
  expect([await retry('a:1'), await retry('unknown')]).toEqual([1, 0]);
  await eventually(() => expect([...chores.open]).toEqual(['b', 'c']));
  expect(await retry()).toBe(2);
  await chores.finished();
});

it('tries a failed job again unasked while it is due, and forgets it when it is not', async () => {
  const chores = new Chores(['due', 'settled elsewhere'], broken);
  const stop = start([chores]);
  await failuresReach(2);
  await stop();

  chores.open.delete('settled elsewhere');
  chores.work = () => 'done';
  const run = jest.spyOn(chores, 'run');
  start([chores], { failedRestMs: 0 });
  await chores.finished();
  await failuresReach(0);
  expect(run).not.toHaveBeenCalledWith('settled elsewhere');
});

it('holds all workers together to the rate of a provider', async () => {
  const chores = Object.assign(new Chores(numbered(12)), { callsProvider: true });
  const startedAt = Date.now();
  start([chores], { providerJobsPerSecond: 5 });
  start([chores], { providerJobsPerSecond: 5 });
  await chores.finished();
  expect(chores.runs[10]!.at - startedAt).toBeGreaterThanOrEqual(2_000);
});

it('lets no slow kind hold up another, and finishes what it has begun before it stops', async () => {
  let release = (): void => undefined;
  const released = new Promise<JobResult>((resolve) => (release = () => resolve('done')));
  const slow = Object.assign(new Chores(numbered(20), () => released), { name: 'slow' });
  const quick = new Chores([]);
  const stop = start([slow, quick]);
  await eventually(() => expect(slow.runs).toHaveLength(16));
  quick.open.add('a');
  await quick.finished();

  const stopped = stop();
  expect(await Promise.race([stopped, pause(600).then(() => 'still working')])).toBe('still working');
  release();
  await stopped;
  expect(slow.open.size).toBe(4);
  start([slow]);
  await slow.finished();
  expect(slow.runs).toHaveLength(20);
});

it('carries on by itself after Redis was down at the start, flushed or restarted, and stops without it', async () => {
  const own = await startRedis();
  try {
    const chores = new Chores(['before'], () => 'later');
    await own.halt();
    const stop = start([chores], {}, { ...address, url: own.url });
    await pause(200);
    await own.resume();
    await eventually(() => expect(chores.runs).not.toEqual([]));

    chores.work = () => own.flush().then(() => 'later');
    await eventually(() => expect(chores.runs.length).toBeGreaterThan(2));
    chores.work = () => 'done';
    await chores.finished();

    await own.halt('crash');
    chores.open.add('meanwhile');
    await own.resume();
    await chores.finished();

    await own.halt('crash');
    await stop();
  } finally {
    await own.stop();
  }
});

it('tells an operator when Redis cannot be reached', async () => {
  address = { ...address, url: `redis://127.0.0.1:${await freePort()}` };
  await expect(failed()).rejects.toMatchObject({ code: 'queue_unavailable' });
});
