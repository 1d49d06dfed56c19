import { Readable } from 'node:stream';
import { Logger } from '@nestjs/common';
import type { Job } from '#core/jobs';
import { CheckedClock } from '#core/ledger';
import { Clock, DAY_MS } from '#core/time';
import { pausedByClock } from './jobs.js';

Logger.overrideLogger(false);

const WORKS = [['one'], 'done'];
const WAITS = [[], 'later'];

it.each([
  ['in a cluster, every job waits', () => Promise.resolve(0), [WAITS, WAITS]],
  ['on one machine, only an irreversible job waits', undefined, [WORKS, WAITS]],
])('after a jump ahead %s', async (_, databaseTime, expected) => {
  let now = 0;
  const clock = new CheckedClock(Object.assign(new Clock(), { now: () => now, elapsed: () => 0 }), { databaseTime });
  await clock.check();
  await clock.run(AbortSignal.abort());
  const job: Job = {
    name: 'sweep',
    everyMs: 1,
    callsProvider: false,
    due: () => Readable.from(['one']),
    run: () => Promise.resolve('done'),
  };
  const jobs = [job, { ...job, isIrreversible: true }].map((each) => pausedByClock(each, clock));
  const outcomes = () =>
    Promise.all(jobs.map(async (each) => [await Readable.from(each.due(now)).toArray(), await each.run('one')]));
  expect(await outcomes()).toEqual([WORKS, WORKS]);

  now = DAY_MS;
  expect(await outcomes()).toEqual(expected);
});
