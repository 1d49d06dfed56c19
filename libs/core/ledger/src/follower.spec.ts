import { origin, take, TILL, Tills, tillSlice } from '../test/tills.js';
import { Configuration } from './follower.js';

let tills: Tills;
beforeEach(() => void (tills = new Tills()));
afterEach(() => tills.close());

async function follow() {
  const configuration = new Configuration((await tills.start()).ledger, tills.log, tills.clock);
  const followed = configuration.follow({ ...tillSlice, streams: TILL });
  return { configuration, followed, add: (key: string) => followed.change(take, { key, amount: 1 }, origin) };
}

const STALE = expect.objectContaining({ kind: 'unavailable', code: 'configuration_stale' }) as Error;

it('refuses before it has read anything', async () => {
  const { followed } = await follow();

  expect(() => followed.current).toThrow(STALE);
});

it('has its own change at once, and that of another instance after a refresh', async () => {
  const [one, other] = [await follow(), await follow()];
  await other.configuration.refresh();
  await one.add('a');
  expect([one.followed.current.total, other.followed.current.total]).toEqual([1, 0]);

  await other.configuration.refresh();
  expect(other.followed.current.total).toBe(1);
});

it('refuses once it has been unable to read for five seconds, and recovers', async () => {
  const { configuration, followed, add } = await follow();
  await add('a');
  tills.log.down = true;
  tills.time += 5_000;
  await expect(configuration.refresh()).rejects.toThrow('The log is down');
  expect(followed.current.total).toBe(1);

  tills.time += 1;
  expect(() => followed.current).toThrow(STALE);
  expect([configuration.isCurrent, followed.lastKnown.total]).toEqual([false, 1]);

  tills.log.down = false;
  await configuration.refresh();
  expect(configuration.isCurrent).toBe(true);
});

it('dates a read from its start, so that a slow one does not pass for fresh', async () => {
  const { configuration, add } = await follow();
  await add('a');
  tills.log.alter = (commit) => {
    tills.time += 6_000;
    return commit;
  };
  await configuration.refresh();

  expect(configuration.isCurrent).toBe(false);
});

it('does not take a clock that was set back as more time to go without reading', async () => {
  const { configuration, add } = await follow();
  await add('a');
  tills.time -= 600_000;
  expect(configuration.isCurrent).toBe(false);

  await configuration.refresh();
  expect(configuration.isCurrent).toBe(true);
});

it('forgets changes that a restored log no longer holds', async () => {
  const { configuration, followed, add } = await follow();
  await add('kept');
  const restore = await tills.log.backUp();
  await add('lost');
  await restore();
  await configuration.refresh();

  expect(followed.current.total).toBe(1);
});
