import { Outage } from '#core/database';
import { Clock, DAY_MS, HOUR_MS } from '#core/time';
import { origin, outcome, take, TILL, Tills } from '../test/tills.js';
import { CheckedClock } from './checked-clock.js';
import { Ledger } from './ledger.js';
import { parseCommit } from './recorded-commit.js';

let tills: Tills;
beforeEach(() => void (tills = new Tills()));
afterEach(() => tills.close());

/** An instance whose database tells `tills.time`, unless it is embedded. */
async function instance({ embedded = false } = {}) {
  const machine = { offsetMs: 0, sleptMs: 0, isCutOff: false, queries: 0 };
  const own = Object.assign(new Clock(), {
    now: () => tills.time + machine.offsetMs,
    elapsed: () => tills.time - machine.sleptMs,
  });
  const databaseTime = () => {
    machine.queries++;
    return machine.isCutOff ? Promise.reject(new Outage('No answer')) : Promise.resolve(tills.time);
  };
  const clock = new CheckedClock(own, embedded ? {} : { databaseTime });
  await clock.check();
  const ledger = new Ledger(tills.log, (await tills.start()).index, tills.db, clock);
  const send = (key: string, urgent = false) =>
    outcome(ledger.transact({ stream: TILL, decider: { ...take, urgent }, input: { key, amount: 1 }, origin }));
  return { machine, clock, ledger, send };
}

const recorded = async () =>
  (await tills.log.read(TILL, 0, 10)).map(parseCommit).map(({ context }) => [context.command, context.at - tills.time]);

it('asks the database nothing for a command while the clocks agree', async () => {
  const { machine, send } = await instance();
  machine.offsetMs = 29_000;
  tills.time += HOUR_MS;

  expect([await send('a'), machine.queries]).toEqual([undefined, 1]);
});

it.each([
  [31_000, false],
  [-DAY_MS, false],
  [DAY_MS, true],
])("records only what is urgent at an offset of %i ms, by the database's time", async (offsetMs, isCutOff) => {
  const { machine, send } = await instance();
  await send('before');
  tills.time += 1_000;
  Object.assign(machine, { offsetMs, isCutOff });

  expect(await Promise.all([send('before'), send('new'), send('stop', true)])).toEqual([
    undefined,
    'clock_out_of_step',
    undefined,
  ]);
  expect(await recorded()).toEqual([
    ['Take', -1_000],
    ['Take', 0],
  ]);
});

it('refuses nothing after a sleep', async () => {
  const { machine, send } = await instance();
  tills.time += DAY_MS + 1_000;
  machine.sleptMs = DAY_MS;

  expect([await send('a'), await recorded()]).toEqual([undefined, [['Take', 0]]]);
});

it('takes no stream back to the time of a database whose own clock is behind', async () => {
  await (await instance()).send('a');
  tills.time -= DAY_MS;
  const { machine, clock, send } = await instance();
  machine.offsetMs = DAY_MS;

  expect([await send('stop', true), clock.health.inStep]).toEqual([undefined, false]);
  expect(await recorded()).toEqual([
    ['Take', DAY_MS],
    ['Take', DAY_MS],
  ]);
});

it('on one machine, corrects a stream once, and only one that was written to while the clock was ahead', async () => {
  const { machine, ledger, send } = await instance({ embedded: true });
  const now = () => ledger.read(TILL, (stream) => stream.now - tills.time);
  const at = async (offsetMs: number, work: () => Promise<unknown>) => {
    machine.offsetMs = offsetMs;
    return work();
  };
  await send('a');
  expect([await at(DAY_MS, now), await at(0, now)]).toEqual([DAY_MS, 0]);
  await at(DAY_MS, () => send('b'));
  expect(await at(0, now)).toBe(0);
  await send('c');

  expect(await recorded()).toEqual([
    ['Take', 0],
    ['Take', DAY_MS],
    ['CorrectClock', 0],
    ['Take', 0],
  ]);
});

it('on one machine, is wary for an hour after a jump ahead', async () => {
  const { machine, clock } = await instance({ embedded: true });
  await clock.run(AbortSignal.abort());
  expect(clock.hasJustJumped).toBe(false);
  machine.offsetMs = DAY_MS;

  expect([clock.hasJustJumped, clock.health]).toEqual([true, { inStep: true, offsetSeconds: null, jumps: 1 }]);
  tills.time += HOUR_MS;
  expect(clock.hasJustJumped).toBe(false);
});
