import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitView } from '#oversight/trail';
import type { IssuedKey } from '#context/identity';
import type { NoticeView, WebhookView } from '#oversight/webhooks';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { Receiver, verified } from '../support/receiver.js';
import { eventually, Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { createHook, feed, type Hook, LOOPBACK_ALLOWED } from './hooks.js';

let service: Service, payer: Payer, keys: Service['keys'];
const hooks: Hook[] = [];

async function hook(fields?: object) {
  hooks.push(await createHook(service, fields));
  return hooks.at(-1)!;
}

const now = async () => (await feed(service, keys.app, 'start=now')).nextCursor;
const kindsOf = ({ items }: { items: NoticeView[] }) => items.map(({ kind }) => kind);

beforeAll(async () => {
  service = await Service.create({ env: LOOPBACK_ALLOWED });
  keys = service.keys;
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 400_000 });
  payer = await Payer.regular(service);
});
afterEach(() => Promise.all(hooks.splice(0).map((each) => each.remove())));
afterAll(() => service.destroy());

describe('the feed', () => {
  it('gives each role what concerns it, and nothing sealed', async () => {
    const cursor = await now();
    const task = await openTask(payer, { utterance: '悄悄话，付199元' });
    const order = { merchantId: 'video', amountMinor: 19_900, currency: 'CNY', reference: 'order-7' };
    const asked = await service.call<Awaited<ReturnType<Payer['pay']>>>(task.token, 'POST /v1/payments', order);
    await payer.confirm(asked);
    await payer.call(`POST /v1/payments/${(await payer.pay(20_000)).id}/decline`);
    await payer.pay(100, { merchantId: 'casino' });
    await service.call(task.token, `POST /v1/payments/${asked.id}/refund-requests`, {
      amountMinor: 5,
      reason: '悄悄话',
    });

    const of = (token: string) => feed(service, token, `cursor=${cursor}`);
    const host = ['confirmation_needed', 'payment_made', 'confirmation_needed', 'payment_declined'];
    expect(kindsOf(await of(keys.orchestrator))).toEqual(host);
    expect(kindsOf(await of(keys.app))).toEqual([...host, 'refund_approval_needed']);
    expect(kindsOf(await of(keys.finance))).toEqual(['payment_made', 'refund_approval_needed']);
    expect(kindsOf(await of(keys.reviewer))).toEqual([]);
    const { items } = await of(keys.app);
    expect(items[0]).toEqual({
      ...order,
      id: expect.stringMatching(/^ntc_/),
      cursor: expect.any(String),
      at: expect.any(String),
      kind: 'confirmation_needed',
      userId: payer.userId,
      subjectId: asked.id,
      paymentId: asked.id,
      taskId: task.id,
      agentId: 'assistant',
      traceId: task.traceId,
      approvalUrl: asked.approvalUrl,
      sandbox: true,
    });
    expect(items.at(-1)).toMatchObject({ amountMinor: 5, paymentId: asked.id });
    expect(JSON.stringify(items)).not.toMatch(/sealed|悄悄话/);
    expect(kindsOf(await feed(service, keys.app, `cursor=${cursor}&kind=payment_declined,alert`))).toEqual([host[3]]);
    expect(kindsOf(await feed(service, keys.app, `cursor=${cursor}&userId=nobody`))).toEqual([]);
  });

  it('says the same of an automatic payment, alone or among others of its user', async () => {
    const cursor = await now();
    const paid = [await payer.pay(1), ...(await times(8, (index) => payer.pay(2 + index)))];
    const { items } = await feed(service, keys.app, `cursor=${cursor}&kind=payment_made`);
    const common = { userId: payer.userId, agentId: 'assistant', merchantId: 'video', sandbox: true };
    for (const { id, reference, traceId, amountMinor } of paid)
      expect(items.find(({ paymentId }) => paymentId === id)).toMatchObject({
        ...common,
        reference,
        traceId,
        amountMinor,
      });
  });

  it('gives an auditor every commit once, in order, however it pages', async () => {
    const commits: CommitView[] = [];
    for (let cursor = '', hasMore = true; hasMore;) {
      const page = await feed<{ commit: CommitView }>(service, keys.auditor, `limit=7${cursor}`);
      commits.push(...page.items.map(({ commit }) => commit));
      [cursor, hasMore] = [`&cursor=${page.nextCursor}`, page.hasMore];
    }
    expect(commits.map(({ position }) => position)).toEqual(commits.map((_, index) => index + 1));
    const trail = await service.all<CommitView>(keys.auditor, '/v1/audit/trail');
    expect(commits).toEqual(expect.arrayContaining(trail.filter(({ position }) => position <= commits.length)));
    expect(commits.some(({ events }) => events.some(({ type }) => type === 'Executed'))).toBe(true);
  });

  it('holds a request until there is something for it', async () => {
    const cursor = await now();
    const declined = feed(service, keys.orchestrator, `cursor=${cursor}&waitSeconds=50&kind=payment_declined`);
    const audited = feed(service, keys.auditor, `cursor=${cursor}&waitSeconds=50`);
    const { id } = await payer.pay(21_000);
    expect((await audited).items).not.toEqual([]);
    await payer.call(`POST /v1/payments/${id}/decline`);
    expect((await declined).items).toMatchObject([{ subjectId: id }]);
  });

  it('ends the wait of a key that is revoked', async () => {
    const { id, key } = await service.call<IssuedKey>(keys.admin, 'POST /v1/keys', { role: 'finance', name: 'gone' });
    const waiting = service.request(key, `GET /v1/feed?cursor=${await now()}&waitSeconds=50`);
    await now();
    await service.call(keys.admin, `DELETE /v1/keys/${id}`);
    expect((await waiting).status).toBe(401);
  });

  it.each([
    ['finance', 'kind=consent_needed', 'kind_forbidden'],
    ['app', 'kind=nonsense', 'invalid_request'],
    ['app', 'waitSeconds=51', 'invalid_request'],
    ['auditor', 'userId=u1', 'invalid_request'],
    ['app', 'cursor=nonsense', 'invalid_cursor'],
    ['auditor', `cursor=${Buffer.from('user-0 0 1 0').toString('base64url')}`, 'cursor_not_in_log'],
  ] as const)('refuses %s with %s', async (role, query, code) => {
    expect((await service.request(keys[role], `GET /v1/feed?${query}`)).body.code).toBe(code);
  });
});

describe('webhooks', () => {
  it('sends what follows its creation, signed, as the feed has it, and keeps its secrets out of every file', async () => {
    const [{ receiver, secret, shows, call, id }, cursor] = [await hook({}), await now()];
    await payer.confirm(await payer.pay(22_000));
    await shows({ kind: 'payment_made', status: 'delivered' }, { kind: 'confirmation_needed', status: 'delivered' });

    const made = receiver.received.find(({ data }) => data.kind === 'payment_made')!;
    const data = (await feed(service, keys.app, `cursor=${cursor}`)).items[1]!;
    expect(verified(secret, made)).toEqual({ type: 'payment_made', timestamp: data.at, data });
    expect([made.path, made.headers['webhook-id']]).toEqual(['/hook?token=in-the-query', data.id]);
    for (const file of readdirSync(service.data).filter((name) => name.includes('.db'))) {
      const bytes = readFileSync(join(service.data, file));
      expect([file, bytes.includes(secret.slice(6)), bytes.includes('in-the-query')]).toEqual([file, false, false]);
    }
    expect(await call('GET')).toMatchObject({ url: `${receiver.url}/hook?token=in-the-query`, pending: 0 });
    expect(JSON.stringify(await service.call(keys.auditor, `GET /v1/webhooks/${id}`))).not.toMatch(/query|whsec/);
  });

  it('tries again under the same id, follows no redirect, and redelivers on request', async () => {
    const [{ receiver, shows, call }, elsewhere] = [await hook(), await Receiver.start()];
    receiver.answer = (response) => {
      response.writeHead(307, { location: elsewhere.url }).end();
      receiver.answerWith(503, { 'retry-after': '3000' });
    };
    await payer.pay(101);
    await shows({ status: 'pending', attempts: 2, outcome: 'refused', responseStatus: 503 });
    elsewhere.close();
    expect(elsewhere.connections).toBe(0);

    receiver.answerWith(204);
    expect(await call('POST', '/redeliver')).toEqual({ count: 1 });
    await shows({ status: 'delivered', attempts: 3 });
    await call('POST', `/deliveries/${receiver.received[0]!.data.id}/redeliver`);
    await shows({ status: 'delivered', attempts: 4 });
    expect(receiver.received.map(({ body }) => body)).toEqual(Array(4).fill(receiver.received[0]!.body));
  });

  it('serves one endpoint while another hangs and a third is down, whose backlog then follows', async () => {
    const [hanging, down, healthy] = [await hook(), await hook(), await hook()];
    hanging.receiver.answer = () => undefined;
    down.receiver.answerWith(500);
    await down.call('POST', '/disable');
    const paid = (await times(70, (index) => payer.pay(200 + index))).map(({ id }) => id).sort();
    await eventually(() => expect(healthy.receiver.subjects().sort()).toEqual(paid));
    expect((await hanging.deliveries()).filter(({ status }) => status !== 'pending')).toEqual([]);

    await down.call('POST', '/enable');
    await eventually(async () => expect((await down.deliveries()).filter(({ outcome }) => outcome)).toHaveLength(32));
    const later = await payer.pay(299);
    await eventually(() => expect(healthy.receiver.subjects()).toContain(later.id));
    down.receiver.answerWith(200);
    await eventually(async () => {
      await down.call('POST', '/enable');
      const delivered = await down.deliveries('?status=delivered&limit=25');
      expect(delivered.map(({ subjectId }) => subjectId).sort()).toEqual([...paid, later.id].sort());
    });
  });

  it('stops at a 410, and loses nothing when it is given a new URL', async () => {
    const [{ receiver, call, shows }, moved] = [await hook(), await hook({ kinds: ['alert'] })];
    receiver.answerWith(410);
    const first = await payer.pay(102);
    await eventually(async () => expect(await call('GET')).toMatchObject({ enabled: false, disabledBy: 'endpoint' }));
    const second = await payer.pay(103);
    await call('PATCH', '', { url: moved.receiver.url });
    await call('POST', '/enable');
    await shows({ status: 'delivered' }, { status: 'delivered' });
    expect(moved.receiver.subjects().sort()).toEqual([first.id, second.id].sort());
  });

  it('signs with both secrets during a rotation, and with neither old one after a leak', async () => {
    const { receiver, call, secret } = await hook();
    const rotate = (body: object) => call<WebhookView & { secret: string }>('POST', '/rotate-secret', body);
    const acceptedWith = async (...secrets: string[]) => {
      expect(await call('POST', '/ping')).toEqual({ outcome: 'delivered', responseStatus: 200 });
      const checks = secrets.map((each) => Promise.resolve().then(() => verified(each, receiver.received.at(-1)!)));
      return (await Promise.allSettled(checks)).map(({ status }) => status === 'fulfilled');
    };
    const second = await rotate({});
    expect(second.previousSecretUntil).toBeDefined();
    expect(await acceptedWith(secret, second.secret)).toEqual([true, true]);
    const third = await rotate({ overlapSeconds: 0 });
    expect(await acceptedWith(secret, second.secret, third.secret)).toEqual([false, false, true]);
  });

  it('sends no history after a rebuild, and finishes after a crash what it had begun', async () => {
    const { receiver, shows, call } = await hook();
    const before = await payer.pay(104);
    await shows({ status: 'delivered' });
    receiver.answer = () => undefined;
    const during = await payer.pay(105);
    await eventually(() => expect(receiver.received).toHaveLength(2));
    await service.stop('SIGKILL');
    receiver.answerWith(200);
    for (const file of readdirSync(service.data)) if (file.startsWith('read-models')) rmSync(join(service.data, file));
    await service.start();

    const after = await payer.pay(106);
    await shows({ status: 'delivered' }, {}, {});
    // Left alone, it would be sent when the dead process's claim runs out.
    await call('POST', '/redeliver');
    await shows({}, { status: 'delivered' }, { attempts: 1 });
    expect(receiver.subjects().sort()).toEqual([before.id, during.id, during.id, after.id].sort());
  });

  it('refuses an address outside the named networks, and more endpoints than it can serve at once', async () => {
    const create = (url: string) => service.request(keys.admin, 'POST /v1/webhooks', { url });
    const { receiver } = await hook();
    expect((await create(`http://127.0.0.2:${receiver.port}/`)).body.code).toBe('destination_not_allowed');
    for (let count = 1; count < 16; count++) await hook();
    expect((await create(receiver.url)).body.code).toBe('too_many_webhooks');
  });
});

it('answers those who wait when it shuts down', async () => {
  const waiting = feed(service, keys.app, `cursor=${await now()}&waitSeconds=50`);
  await now();
  await service.stop();
  expect((await waiting).items).toEqual([]);
  expect(service.log).not.toContain('"level":"error"');
});
