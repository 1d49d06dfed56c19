import { Cluster, environmentOf } from '../cluster/cluster.js';
import { connectMcp, overHttp, REVISIONS } from '../support/mcp.js';
import { Payer } from '../support/payer.js';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { verified } from '../support/receiver.js';
import { anyRedis, type Redis } from '../support/redis.js';
import { eventually, type Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { createHook, feed, LOOPBACK_ALLOWED } from './hooks.js';

let postgres: Postgres, redis: Redis, cluster: Cluster, a: Service, b: Service;

beforeAll(async () => {
  [postgres, redis] = await Promise.all([anyPostgres(), anyRedis()]);
  cluster = new Cluster({ ...environmentOf(await postgres.newDatabase(), redis.url), ...LOOPBACK_ALLOWED });
  // Without Redis, the second runs every job on its own timers, so the two race for each delivery.
  const second = cluster.instance();
  const racing = Object.assign(second, { env: { ...second.env, REDIS_URL: '' } });
  [a, b] = await Promise.all([cluster.start('serve'), racing.start(), cluster.init()]);
  await cluster.stock(a, b);
}, 120_000);

afterAll(async () => {
  await cluster.destroy();
  await Promise.all([postgres.stop(), redis.stop()]);
});

it('delivers each notice once from racing workers, and wakes a follower on another instance', async () => {
  const payer = await Payer.regular(a);
  const [healthy, failing] = [await createHook(a), await createHook(b, { kinds: ['confirmation_needed'] })];
  failing.receiver.answerWith(500, { 'retry-after': '3000' });
  const { nextCursor } = await feed(a, a.keys.app, 'start=now');
  const waiting = feed(b, b.keys.orchestrator, `cursor=${nextCursor}&kind=confirmation_needed&waitSeconds=50`);

  const asked = await payer.pay(19_900);
  const paid = await times(80, (index) => payer.pay(101 + index));

  expect((await waiting).items).toMatchObject([{ subjectId: asked.id }]);
  await eventually(async () => expect(await healthy.deliveries('?status=delivered&limit=30')).toHaveLength(80));
  expect(healthy.receiver.subjects().sort()).toEqual(paid.map(({ id }) => id).sort());
  expect(verified(healthy.secret, healthy.receiver.received[0]!)).toMatchObject({ data: { userId: payer.userId } });
  await failing.shows({ status: 'pending', responseStatus: 500 });
  expect(await failing.call('GET')).toMatchObject({ pending: 1, failed: 0 });
  failing.receiver.answerWith(200);
  await failing.call('POST', '/redeliver');
  await failing.shows({ status: 'delivered', attempts: 2 });
  await Promise.all([healthy.remove(), failing.remove()]);
});

it.each(REVISIONS)('serves one MCP client at %s from both instances in turn', async (revision) => {
  const payer = await Payer.regular(a);
  const { token } = await openTask(payer, { utterance: '付199元' });
  let requests = 0;
  const inTurn: typeof fetch = (_, init) => fetch(`${(requests++ % 2 === 0 ? a : b).url}/mcp`, init);
  const { client, call } = await connectMcp(overHttp(a.url, token, inTurn), revision, () => ({ action: 'cancel' }));

  const asked = await times(4, () => call('pay', { merchantId: 'video', amount: '199', currency: 'CNY' }));
  const { id } = asked[0]!;
  expect(asked).toMatchObject(Array(4).fill({ id, status: 'needs_confirmation' }));
  const waiting = times(2, () => call('wait_for_answer', { id }));
  await payer.confirm(await payer.get({ id }));
  expect(await waiting).toMatchObject([{ status: 'executed' }, { status: 'executed' }]);
  expect(await payer.charges()).toHaveLength(2);
  await client.close();
});
