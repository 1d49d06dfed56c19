import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { codeOf, CookieJar } from '../sign-in/cookie-jar.js';
import { Payer } from '../support/payer.js';
import { anyPostgres, type Postgres, queryOnce } from '../support/postgres.js';
import { anyRedis, type Redis } from '../support/redis.js';
import { eventually, type Service, times } from '../support/service.js';
import { Cluster, environmentOf, listedPayments, strandedPayment, totalOf, via } from './cluster.js';

let postgres: Postgres;
let redis: Redis;
let cluster: Cluster;
let a: Service, b: Service, worker: Service;

const either = (payer: Payer, index: number) => via(index % 2 === 0 ? a : b, payer);
const sql = (text: string) => queryOnce(cluster.env.DATABASE_URL!, text);
const owner = async () => (await sql("select owner from checkpoints where name = 'payments'"))[0]!.owner;

beforeAll(async () => {
  [postgres, redis] = await Promise.all([anyPostgres(), anyRedis()]);
  cluster = new Cluster(environmentOf(await postgres.newDatabase(), redis.url));
  [a, b, worker] = await Promise.all([
    cluster.start('api'),
    cluster.start('api'),
    cluster.start('worker'),
    cluster.init(),
  ]);
  await cluster.stock(a, b);
}, 120_000);

afterAll(async () => {
  await cluster.destroy();
  await Promise.all([postgres.stop(), redis.stop()]);
});

it('makes one deployment of processes that start together on an empty database', async () => {
  for (const instance of [a, b, worker]) expect((await instance.request(undefined, 'GET /readyz')).status).toBe(200);
  expect([a.log, b.log, worker.log]).toEqual(['', '', '']);
  const keysOf = (instance: Service) => instance.call(undefined, 'GET /.well-known/jwks.json');
  expect(await keysOf(a)).toEqual(await keysOf(b));
  expect(await sql("select from event_log.commits where stream = 'org-deployment'")).toHaveLength(1);
  expect((await worker.request(a.keys.admin, 'GET /v1/keys')).status).toBe(404);
});

it('uses a sign-in link once across instances, and honours and ends a cookie on any of them', async () => {
  const { userId } = await Payer.create(a);
  const { url } = await a.call<{ url: string }>(a.keys.app, `POST /v1/users/${userId}/sessions`);
  const jar = new CookieJar();
  const uses = await Promise.all(
    [a, b].map((at) => jar.request(at, 'user', 'POST /v1/me/session', { code: codeOf(url) })),
  );
  expect(uses.map(({ status }) => status).sort()).toEqual([201, 401]);
  await jar.request(a, 'staff', 'POST /v1/console/session', { key: a.keys.finance });
  const cookies = { ...jar.cookies };
  for (const [as, path] of Object.entries({ user: '/v1/me/session', staff: '/v1/console/session' })) {
    expect((await jar.request(b, as, `DELETE ${path}`)).status).toBe(204);
    Object.assign(jar.cookies, cookies);
    expect((await jar.request(a, as, `DELETE ${path}`)).status).toBe(401);
  }
});

describe('raced across two instances', () => {
  it('retries make one payment', async () => {
    const payer = await Payer.regular(a);
    const [body, key] = [payer.body(500), randomUUID()];
    const replies = await times(30, (index) => either(payer, index).send(body, { key }));
    expect(replies.filter(({ status }) => status >= 300)).toEqual([]);
    expect(new Set(replies.map((reply) => reply.body.id)).size).toBe(1);
    expect(replies.filter(({ headers }) => !headers.has('idempotent-replayed'))).toHaveLength(1);
    expect(totalOf(await payer.charges())).toBe(600);
  });

  it('payments stop exactly at the limit', async () => {
    const payer = await Payer.regular(a);
    await payer.call('PUT /v1/me/limits/CNY', { limits: { dailyMinor: 5_100 } });
    const payments = await times(40, (index) => either(payer, index).pay(500));
    expect(payments.filter(({ status }) => status === 'executed')).toHaveLength(10);
    expect(totalOf(await payer.charges())).toBe(5_100);
  });

  it('refunds stop exactly at the amount paid', async () => {
    const payer = await Payer.regular(a);
    const payment = await payer.pay(900);
    const replies = await times(20, (index) => either(payer, index).refund(payment, 200));
    expect(replies.filter(({ status }) => status < 300)).toHaveLength(4);
    expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
    expect(await payer.charges()).toContainEqual(
      expect.objectContaining({ paymentId: payment.id, refundedMinor: 800 }),
    );
  });

  it('one busy user is served by both', async () => {
    const payer = await Payer.regular(a);
    const served = [0, 0];
    // Neither side lets up until both have had their share, so a side that starves runs into the bound.
    await times(16, async (index) => {
      while (Math.min(...served) < 200 && Math.max(...served) < 3_000) {
        expect((await either(payer, index).pay(100)).status).toBe('executed');
        served[index % 2]!++;
      }
    });
    expect(Math.min(...served)).toBeGreaterThanOrEqual(200);
    expect(await payer.charges()).toHaveLength(served[0]! + served[1]! + 1);
  });
});

it('lists a failed job, and settles its payment when an operator retries it', async () => {
  const payment = await strandedPayment(a);
  await sql(`alter table event_log.commits add constraint faulty
    check (body not like '%"type":"Executed"%' or body not like '%${payment.id}%')`);
  const failure = { job: 'settlement', id: payment.id, attempts: 5 };
  await eventually(async () => expect(await b.all(b.keys.admin, '/v1/jobs/failed')).toMatchObject([failure]), 60_000);
  expect(JSON.parse((await a.cli('jobs', 'failed', '--json')).stdout)).toMatchObject({ items: [failure] });
  expect((await a.request(a.keys.admin, 'POST /v1/jobs/retry', { job: 'washing' })).body.code).toBe('unknown_job');
  expect((await a.request(a.keys.admin, 'POST /v1/jobs/retry', { id: 'pay_0' })).status).toBe(404);

  await sql('alter table event_log.commits drop constraint faulty');
  expect((await a.cli('jobs', 'retry', 'settlement', payment.id)).stdout).toBe('Jobs queued again: 1.\n');
  await payment.settled();
  expect(await a.call(a.keys.admin, 'POST /v1/jobs/retry', {})).toEqual({ retried: 0 });
}, 120_000);

it('answers queries with 503 during a rebuild that has to wait for a dump, while commands work', async () => {
  const payer = await Payer.regular(a);
  const [body, key] = [payer.body(500), randomUUID()];
  const first = await payer.send(body, { key });
  const dump = new pg.Client(cluster.env.DATABASE_URL);
  await dump.connect();
  await dump.query('begin; lock table open_work, key_index in access share mode');

  const rebuilt = a.cli('projections', 'rebuild', 'payments', 'idempotency');
  try {
    await eventually(async () => {
      const { status, body: problem, headers } = await b.request(b.keys.finance, 'GET /v1/payments');
      expect([status, problem.code, headers.get('retry-after')]).toEqual([503, 'read_model_rebuilding', '1']);
    });
    expect((await via(b, payer).send(body, { key })).body.id).toBe(first.body.id);
    expect((await via(b, payer).pay(700)).status).toBe('executed');
  } finally {
    await dump.end();
  }
  expect((await rebuilt).code).toBe(0);
  expect(totalOf(await eventually(() => listedPayments(payer)))).toBe(1_300);
});

it('leaves a projection with one worker, and moves it to another when that one dies', async () => {
  const payer = await Payer.regular(a);
  const owners = new Set();
  let paid = 1;
  const payAndList = async () => {
    await payer.pay(100);
    paid++;
    expect(await eventually(() => listedPayments(payer))).toHaveLength(paid);
    owners.add(await owner());
  };

  // The second worker is held still for the first payment, so it is known who takes the lease.
  const second = await cluster.start('worker');
  await eventually(async () =>
    expect(await sql(`select from checkpoints where lease_until > ${Date.now()}`)).toEqual([]),
  );
  process.kill(second.process!.pid, 'SIGSTOP');
  await payAndList().finally(() => process.kill(second.process!.pid, 'SIGCONT'));
  for (let turn = 0; turn < 15; turn++) await payAndList();
  expect(owners.size).toBe(1);

  await worker.stop('SIGKILL');
  await payAndList();
  expect(owners.size).toBe(2);
  worker = second;
});

it('answers what it has begun when told to stop, and exits cleanly', async () => {
  const payer = await Payer.regular(b);
  await payer.useMethod('delay');
  const slow = payer.pay(500);
  await eventually(async () => expect(await listedPayments(via(a, payer))).toHaveLength(2));
  expect(await Promise.all([b.stop(), worker.stop()])).toEqual([0, 0]);
  expect((await slow).status).toBe('executed');
  expect(await sql(`select from checkpoints where name = 'payments' and lease_until > 0`)).toEqual([]);
});
