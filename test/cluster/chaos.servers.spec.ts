import { copyLog, openEventLog } from '#core/event-log';
import type { RefundView } from '#spending/payments';
import { codesOf, Payer } from '../support/payer.js';
import { type PrivatePostgres, queryOnce, startPostgres } from '../support/postgres.js';
import { type PrivateRedis, startRedis } from '../support/redis.js';
import { eventually, type Service } from '../support/service.js';
import { Cluster, listedPayments, migratedEnvironment, totalOf, via } from './cluster.js';
import { Load } from './load.js';

const METHODS = ['succeed', 'succeed', 'delay', 'timeout_before_charge', 'timeout_after_charge'];
const CAP_MINOR = 6_000;

let postgres: PrivatePostgres;
let redis: PrivateRedis;
let cluster: Cluster;
let a: Service, b: Service, worker: Service;
let load: Load;
let payers: Payer[];
let capped: Payer;
const afterFreeze: string[][] = [];
const frozen: Payer[] = [];

async function freezeAcross(from: Service, to: Service) {
  const payer = await eventually(() => Payer.regular(to));
  // `to` now holds the user's state from before the freeze.
  expect((await payer.pay(200)).status).toBe('executed');
  await via(from, payer).call('POST /v1/me/freeze');
  afterFreeze.push(codesOf(await payer.pay(300)));
  frozen.push(payer);
}

async function crashApi(victim: Service, survivor: Service) {
  await victim.stop('SIGKILL');
  await load.progress([survivor]);
  await victim.start([], 'api');
}

async function crashWorker() {
  await worker.stop('SIGKILL');
  await load.progress();
  await worker.start([], 'worker');
}

async function crashPostgres() {
  await postgres.halt('crash');
  const before = load.unanswered;
  await eventually(() => expect(load.unanswered).toBeGreaterThan(before + 10));
  await postgres.resume();
}

async function crashRedis() {
  await redis.halt('crash');
  await load.progress();
  await redis.resume();
}

const nothingOpen = () =>
  eventually(async () => {
    const all = [
      ...(await Promise.all(payers.map(listedPayments))).flat(),
      ...(await a.all<RefundView>(a.keys.finance, '/v1/refunds')),
    ];
    expect(all.filter(({ status }) => status === 'processing').map(({ id }) => id)).toEqual([]);
  }, 60_000);

beforeAll(async () => {
  [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  cluster = new Cluster(await migratedEnvironment(postgres, redis.url));
  await cluster.init();
  [a, b, worker] = await Promise.all([cluster.start('api'), cluster.start('api'), cluster.start('worker')]);
  await cluster.stock(a, b);
  capped = await Payer.regular(a);
  await capped.call('PUT /v1/me/limits/CNY', { limits: { dailyMinor: CAP_MINOR } });
  await capped.useMethod('timeout_after_charge');
  payers = [capped];
  for (const method of METHODS) {
    const payer = await Payer.regular(a);
    await payer.useMethod(method);
    payers.push(payer);
  }
}, 120_000);

afterAll(async () => {
  await load.stop();
  await cluster.destroy();
  await Promise.all([postgres.stop(), redis.stop()]);
});

it('serves on through kill -9 of each process, a crash of PostgreSQL, and a flush and a crash of Redis', async () => {
  load = new Load([a, b], [...payers, capped]);
  await load.progress();
  const faults = [
    () => crashApi(a, b),
    crashWorker,
    crashPostgres,
    () => redis.flush(),
    () => crashApi(b, a),
    crashRedis,
  ];
  for (const [index, fault] of faults.entries()) {
    await fault();
    await load.progress();
    await (index % 2 === 0 ? freezeAcross(a, b) : freezeAcross(b, a));
  }
  await load.stop();
  await redis.flush();
  expect(load.faults).toEqual([]);
  expect(load.orders.filter(({ told }) => !told).length).toBeGreaterThan(0);
}, 180_000);

it('finishes every open payment and refund by itself', async () => {
  expect(load.orders.filter(({ told }) => told?.status === 'processing').length).toBeGreaterThan(10);
  await nothingOpen();
}, 90_000);

it('has lost nothing that it acknowledged', async () => {
  for (const { payer, told } of load.orders) {
    if (!told) continue;
    const { id, amountMinor, status } = told;
    const now = await via(b, payer).get(told);
    // Settlement may cancel a payment that the provider never got, but only one that was still open.
    const allowed = status === 'processing' ? ['executed', 'cancelled'] : [status];
    expect([now.id, now.amountMinor, allowed.includes(now.status) || now.status]).toEqual([id, amountMinor, true]);
  }
  expect(load.refunds.length).toBeGreaterThan(5);
  for (const { id, amountMinor } of load.refunds)
    expect(await a.call(a.keys.finance, `GET /v1/refunds/${id}`)).toMatchObject({ amountMinor, status: 'refunded' });
});

it('has charged each order at most once, and agrees with the provider to the fen', async () => {
  const ids = new Set<string>();
  for (const { payer, body, key, told } of load.orders) {
    const { id } = await payer.service.call<{ id: string }>(a.keys.orchestrator, 'POST /v1/payments', body, { key });
    expect(id).toBe(told?.id ?? id);
    ids.add(id);
  }
  await nothingOpen();
  for (const payer of payers) {
    const [payments, charges] = [await listedPayments(payer), await payer.charges()];
    // The one payment that no order made is the one that introduced the merchant.
    expect(payments.filter(({ id }) => !ids.has(id))).toHaveLength(1);
    const executed = payments.filter(({ status }) => status === 'executed');
    expect(charges.map((charge) => [charge.paymentId, charge.amountMinor, charge.refundedMinor]).sort()).toEqual(
      executed.map((payment) => [payment.id, payment.amountMinor, payment.refundedMinor]).sort(),
    );
    expect(charges.filter(({ refundedMinor }) => refundedMinor > 40)).toEqual([]);
  }
  const [counts] = await queryOnce(
    cluster.env.DATABASE_URL!,
    `select (select count(*) from event_log.commits where body like '%"type":"Executed"%') as logged,
       (select count(*) from sandbox_charges where status = 'succeeded') as charged`,
  );
  expect(counts!.logged).toBe(counts!.charged);
}, 90_000);

it('has passed no limit', async () => {
  const refused = load.orders.filter(({ told }) => told && codesOf(told).includes('daily_limit_exceeded'));
  expect(refused.length).toBeGreaterThan(0);
  expect(totalOf(await capped.charges())).toBeLessThanOrEqual(CAP_MINOR);
});

it('has let a freeze on one instance stop the next payment on the other', async () => {
  expect(afterFreeze).toEqual(Array(6).fill(['user_frozen']));
  for (const payer of frozen) {
    expect(codesOf(await payer.pay(400))).toEqual(['user_frozen']);
    expect(totalOf(await payer.charges())).toBe(300);
  }
});

it('leaves every hash chain whole', async () => {
  const [log, copy] = [await openEventLog(cluster.env.EVENT_LOG_URL!), await openEventLog('sqlite::memory:')];
  try {
    await copyLog(log, copy);
    expect(await copy.lastPosition()).toBeGreaterThan(load.orders.length);
  } finally {
    await Promise.all([log.close(), copy.close()]);
  }
});
