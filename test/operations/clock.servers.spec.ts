import { openPostgres } from '#core/database';
import { openEventLog } from '#core/event-log';
import { isDatedAhead, parseCommit } from '#core/ledger';
import { DAY_MS, HOUR_MS } from '#core/time';
import { Cluster, environmentOf, via } from '../cluster/cluster.js';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { MovableClock } from '../support/movable-clock.js';
import { codesOf, Payer } from '../support/payer.js';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { eventually, Service } from '../support/service.js';
import { expectEmptiedIndexNotToDecide } from './damage-cases.js';
import { run, scrape, signIn } from './support.js';

let postgres: Postgres;
let url: string;
let cluster: Cluster;
let clock: MovableClock;
let right: Service;
let wrong: Service;

beforeAll(async () => {
  clock = new MovableClock();
  postgres = await anyPostgres();
  url = await postgres.newDatabase();
  cluster = new Cluster(environmentOf(url, ''));
  await cluster.init();
  right = await cluster.start('serve');
  await eventually(() => saveAgent(right, 'coach'));
  wrong = await new Service(right.data, right.keys, { ...cluster.env, ...clock.env }).start();
  await cluster.stock(right, wrong);
}, 180_000);
afterAll(async () => {
  await wrong.destroy();
  await cluster.destroy();
  await postgres.stop();
  clock.remove();
});

it.each([
  ['jumps a day ahead', DAY_MS, false],
  ['jumps 8 hours back', -8 * HOUR_MS, false],
  ['is a day ahead from the start', DAY_MS, true],
])('an instance whose clock %s only stops things, until it is corrected', async (_, offsetMs, restarts) => {
  const payer = await Payer.regular(right);
  const grant = await (await Errand.open(right, {}, payer)).grant([STEPS]);
  if (restarts) await wrong.stop();
  clock.set(offsetMs);
  if (restarts) await wrong.start();

  const refused = await via(wrong, payer).send(payer.body(100));
  expect(refused).toMatchObject({ status: 503, body: { code: 'clock_out_of_step' } });
  expect((await wrong.request(undefined, 'GET /readyz')).body.detail).toMatch(/clock is \d+ seconds (ahead|behind)/);
  expect((await scrape(wrong)).countersign_clock_offset_seconds).toBeCloseTo(offsetMs / 1_000, -1);
  expect((await payer.pay(100)).status).toBe('executed');

  await via(wrong, payer).call(`DELETE /v1/grants/${grant.grantId}`);
  await (await signIn(wrong, payer)).call('POST /v1/me/freeze');
  expect(codesOf(await payer.pay(100))).toEqual(['user_frozen']);
  await run(wrong, 'pause');
  await run(right, 'resume');

  clock.set(0);
  await eventually(() => Payer.regular(wrong));
  await eventually(() => Payer.regular(right));
  expect((await wrong.request(undefined, 'GET /readyz')).status).toBe(200);
  const log = await openEventLog(url);
  const times = (await log.readAll(0, 10_000).finally(() => log.close())).map((each) => parseCommit(each).context.at);
  expect(times.filter((at, index) => isDatedAhead(at, times[index + 1] ?? Date.now()))).toEqual([]);
});

it('pays no order twice when the key index in PostgreSQL has been emptied', async () => {
  const readModels = openPostgres(url, 'rebuildable');
  await expectEmptiedIndexNotToDecide(right, readModels).finally(() => readModels.close());
});
