import { EMPTY_HEAD, nextCommit, SqliteLog } from '#core/event-log';
import { Clock, DAY_MS } from '#core/time';
import { LogWitness } from './log-witness.js';

const NOW = 1_800_000_000_000;

const times = (count: number, secondsAhead: number) => Array<number>(count).fill(secondsAhead);

// Each commit's date, in seconds from now and oldest first, and then the latest date that is expected.
it.each([
  ['now, when no commit is dated ahead', [-100, -3], 0],
  ['that of a faster clock, also behind the commits of a slower one', [-100, 20, ...times(300, -5)], 20],
  ['as late as a clock in step can have been, when the last minute is too long to read', times(2_500, -10), 50],
  ['now, however long the log was before the last minute', [...times(2_500, -100), -10], 0],
  ['at most a minute ahead, since a date beyond that will be corrected', [DAY_MS / 1_000], 60],
])('takes the latest date in the log to be %s', async (_, dates, expected) => {
  const log = new SqliteLog(':memory:');
  await log.appendInOrder(
    dates.map((seconds, n) => nextCommit(`user-${n}`, EMPTY_HEAD, { at: NOW + seconds * 1_000 }, [{ type: 'Noted' }])),
  );
  const witness = new LogWitness(log, Object.assign(new Clock(), { now: () => NOW }));

  expect(await witness.latestDate()).toBe(NOW + expected * 1_000);
  await log.close();
});
