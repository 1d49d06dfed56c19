import { Redis as Client } from 'ioredis';
import { pause } from '#core/time';
import { EventStoreDouble } from '../../libs/core/event-log/test/eventstore-double.js';
import { Payer } from '../support/payer.js';
import { type PrivatePostgres, queryOnce, startPostgres } from '../support/postgres.js';
import { type PrivateRedis, startRedis } from '../support/redis.js';
import { countersign, eventually, type Service } from '../support/service.js';
import { Cluster, environmentOf, listedPayments, migratedEnvironment, strandedPayment, via } from './cluster.js';

let postgres: PrivatePostgres;
let redis: PrivateRedis;
let double: EventStoreDouble;
let onPostgres: Cluster, onEventStore: Cluster;
let single: Service, api: Service;

beforeAll(async () => {
  [postgres, redis, double] = await Promise.all([startPostgres(), startRedis(), EventStoreDouble.start()]);
  const create = async (logUrl?: string) => {
    const cluster = new Cluster(await migratedEnvironment(postgres, redis.url, logUrl));
    await cluster.init();
    return cluster;
  };
  [onPostgres, onEventStore] = await Promise.all([create(), create(double.url)]);
  [single, api] = await Promise.all([
    onPostgres.start('serve'),
    onEventStore.start('api'),
    onEventStore.start('worker'),
  ]);
  await Promise.all([onPostgres.stock(single), onEventStore.stock(api)]);
}, 120_000);

afterAll(async () => {
  await Promise.all([onPostgres.destroy(), onEventStore.destroy()]);
  double.stop();
  await Promise.all([postgres.stop(), redis.stop()]);
});

describe('migrate', () => {
  it('leaves the role of the service only SELECT and INSERT on the log', async () => {
    const url = onPostgres.env.EVENT_LOG_URL!;
    const granted = await queryOnce(
      url,
      `select privilege_type from information_schema.table_privileges where table_name = 'commits' order by 1`,
    );
    expect(granted).toEqual([{ privilege_type: 'INSERT' }, { privilege_type: 'SELECT' }]);
    await expect(queryOnce(url, 'delete from event_log.commits')).rejects.toThrow('permission denied');
  });

  it('can be repeated, and refuses an owner of another database or one that is the service itself', async () => {
    const [owner, elsewhere] = [await postgres.newDatabase(), await postgres.newDatabase()];
    const service = (await postgres.newRole(owner)).url;
    const migrate = (url: string, OWNER_URL: string) =>
      countersign(['migrate'], { env: { ...environmentOf(url, redis.url), OWNER_URL } });
    const [astray, mighty] = await Promise.all([migrate(service, elsewhere), migrate(owner, owner)]);
    expect([astray.code, astray.stderr]).toEqual([1, expect.stringContaining('same database as EVENT_LOG_URL')]);
    expect([mighty.code, mighty.stderr]).toEqual([1, expect.stringContaining('Give the service its own')]);
    for (let run = 0; run < 2; run++) expect(await migrate(service, owner)).toMatchObject({ code: 0, stderr: '' });
  });
});

it('settles the payments of two deployments through one Redis, each with its own queues', async () => {
  const payments = await Promise.all([strandedPayment(single), strandedPayment(api)]);
  await Promise.all(payments.map(({ settled }) => settled()));
  const client = new Client(redis.url);
  const queues = await client.keys('countersign:*:settlement:events').finally(() => client.disconnect());
  expect(queues).toHaveLength(2);
});

it('pays, refunds, lists and rebuilds over the EventStoreDB double with read models in PostgreSQL', async () => {
  const other = await onEventStore.start('api');
  const payer = await Payer.regular(api);
  const body = payer.body(900);
  const [first, again] = await Promise.all([api, other].map((one) => via(one, payer).send(body, { key: 'order-1' })));
  expect(again!.body.id).toBe(first!.body.id);
  expect((await via(other, payer).refund(first!.body, 400)).body.status).toBe('refunded');
  expect(await payer.charges()).toHaveLength(2);

  const listed = await eventually(() => listedPayments(payer));
  expect(listed).toMatchObject([{ amountMinor: 900, refundedMinor: 400 }, { amountMinor: 100 }]);
  expect((await api.cli('projections', 'rebuild')).code).toBe(0);
  expect(await eventually(() => listedPayments(payer))).toEqual(listed);
  await onEventStore.destroy();
});

it('waits for a database that is down when it starts, and needs no Redis to take commands or to stop', async () => {
  await Promise.all([postgres.halt(), redis.halt()]);
  // Long enough for BullMQ to give up its blocking read and start to reconnect.
  const longOutage = pause(7_000);
  const late = onPostgres.instance();
  const started = late.start();
  await eventually(() => expect(late.log).toContain('Waiting for the event log and the database'));
  await postgres.resume();
  await started;

  const payer = await Payer.regular(late);
  expect(await eventually(() => listedPayments(payer))).toMatchObject([{ status: 'executed' }]);
  expect((await late.request(late.keys.admin, 'GET /v1/jobs/failed')).body.code).toBe('queue_unavailable');
  await longOutage;
  expect(await Promise.all([late.stop(), single.stop()])).toEqual([0, 0]);
});
