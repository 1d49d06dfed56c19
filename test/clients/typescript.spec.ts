import { readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Webhook } from 'standardwebhooks';
import {
  AuthenticationError,
  type Client,
  ConflictError,
  ConnectionError,
  type Conversation,
  ConversationError,
  createClient,
  InvalidRequestError,
  NotFoundError,
  PermissionDeniedError,
  RateLimitError,
  type Schemas,
  verifyWebhook,
  WaitTimeoutError,
  WebhookVerificationError,
} from '#client';
import type { KeyRole } from '#context/identity';
import { hostApp } from '../../libs/client/examples/host-app.js';
import { type Model, openChat } from '../../libs/client/examples/tool-loop.js';
import { backoffMs, pause } from '../../libs/client/src/retry.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { listenLocally } from '../support/ports.js';
import { eventually, Service } from '../support/service.js';

// Each pause is recorded, and cut short.
jest.mock('../../libs/client/src/retry.js', () => {
  const actual = jest.requireActual<{ pause: typeof pause }>('../../libs/client/src/retry.js');
  return { ...actual, pause: jest.fn((ms: number, signal?: AbortSignal) => actual.pause(Math.min(ms, 20), signal)) };
});

type Fault = (forward: () => Promise<Response>) => Promise<Response>;

let service: Service;
let payer: Payer;
/** Each takes over one request on its way to the real service. */
let faults: Fault[];
let sent: Headers[];
/** The turns that the service has recorded as new. */
let recorded: Schemas['NewUtterance'][];
const servers: Server[] = [];

const as = (who: KeyRole) =>
  createClient({
    baseUrl: `${service.url}/`,
    token: service.keys[who],
    fetch: (url, init) => {
      sent.push(new Headers(init.headers));
      return (faults.shift() ?? ((forward) => forward()))(async () => {
        const response = await fetch(url, init);
        if (url.endsWith('/utterances') && response.ok && !response.headers.has('idempotent-replayed'))
          recorded.push(JSON.parse(init.body as string) as Schemas['NewUtterance']);
        return response;
      });
    },
  });

const loseReply: Fault = async (forward) => {
  await (await forward()).text();
  throw new TypeError('fetch failed');
};
const refuse =
  (status: number, code: string, retryAfter = '0'): Fault =>
  () =>
    Promise.resolve(Response.json({ code, detail: 'No.' }, { status, headers: { 'retry-after': retryAfter } }));
const afterwards =
  (act: () => Promise<unknown>): Fault =>
  async (forward) => {
    const response = await forward();
    await act();
    return response;
  };
const charged = async () => (await payer.charges()).map(({ amountMinor }) => amountMinor).sort();
const said = () => recorded.map(({ utterance }) => utterance);
const paused = () => jest.mocked(pause).mock.calls.map(([ms]) => ms);

async function listen(listener?: RequestListener) {
  const server = createServer(listener);
  servers.push(server);
  return { server, url: (await listenLocally(server)).url };
}

beforeAll(async () => {
  service = await Service.create({ env: { WEBHOOK_PRIVATE_NETWORKS: '127.0.0.1/32' } });
  await stockDirectory(service);
});
beforeEach(async () => {
  [faults, sent, recorded, payer] = [[], [], [], await Payer.regular(service)];
  jest.mocked(pause).mockClear();
});
afterAll(async () => {
  for (const server of servers) server.close().closeAllConnections();
  await service.destroy();
});

describe('retrying', () => {
  it('sends the same key again after a lost reply, and pays once', async () => {
    faults = [loseReply, () => Promise.resolve(new Response('Bad gateway', { status: 502 }))];
    const reply = await as('orchestrator').send('proposePayment', { body: payer.body(900), idempotencyKey: 'k' });

    expect([reply.replayed, reply.data.status]).toEqual([true, 'executed']);
    expect(sent.map((headers) => headers.get('idempotency-key'))).toEqual(['k', 'k', 'k']);
    expect(await charged()).toEqual([100, 900]);
  });

  it('makes an optional key once for all attempts', async () => {
    faults = [loseReply];
    const body = { userId: payer.userId, agentId: 'assistant', purpose: 'shopping' };
    expect((await as('orchestrator').send('openTask', { body })).replayed).toBe(true);
    expect((await as('orchestrator').send('openTask', { body })).replayed).toBe(false);
  });

  it.each([
    ['a lost reply', loseReply],
    ['a 503', refuse(503, 'storage_unavailable')],
    ['a 429 from the handler', refuse(429, 'factor_locked')],
  ])('sends a write without a key only once after %s', async (_, fault) => {
    faults = [fault];
    await expect(as('app').openSession({ path: { id: payer.userId } })).rejects.toThrow();
    expect(sent).toHaveLength(1);
  });

  it('heeds Retry-After, and hands a long one to the caller', async () => {
    const path = { id: payer.userId };
    faults = [
      refuse(429, 'rate_limited', '3'),
      refuse(429, 'rate_limited', new Date(Date.now() + 25_000).toUTCString()),
    ];
    await as('app').openSession({ path });
    expect(paused().map((ms, index) => ms > [3_000, 4_000][index]!)).toEqual([true, true]);

    faults = [refuse(429, 'rate_limited', '3600')];
    const failure = as('app').getUser({ path });
    await expect(failure).rejects.toBeInstanceOf(RateLimitError);
    await expect(failure).rejects.toMatchObject({ retryAfterMs: 3_600_000 });
    expect(backoffMs(new ConnectionError(), 5_000)).toBeLessThanOrEqual(8_000);
  });

  it('names the key when it gives up', async () => {
    faults = Array<Fault>(9).fill(loseReply);
    const failure = as('orchestrator').proposePayment({ body: payer.body(900), idempotencyKey: 'k', maxRetries: 2 });
    await expect(failure).rejects.toMatchObject({ name: 'ConnectionError', idempotencyKey: 'k' });
    expect(sent).toHaveLength(3);
  });

  it('goes on for as long as a restart takes', async () => {
    faults = Array<Fault>(9).fill(loseReply);
    await expect(as('app').checkAlive()).rejects.toBeInstanceOf(ConnectionError);
    expect(paused().reduce((sum, ms) => sum + ms)).toBeGreaterThan(7_500);
  });

  it('does not pass a refused retry off as a payment that was not made', async () => {
    const pay = () => as('orchestrator').proposePayment({ body: payer.body(900), idempotencyKey: 'k' });
    faults = [loseReply, refuse(401, 'unauthenticated')];
    await expect(pay()).rejects.toMatchObject({ name: 'ConnectionError', idempotencyKey: 'k', cause: { status: 401 } });
    expect(await charged()).toEqual([100, 900]);
    faults = [refuse(429, 'rate_limited'), refuse(401, 'unauthenticated')];
    await expect(pay()).rejects.toBeInstanceOf(AuthenticationError);
  });

  it('times out on a reply that stalls halfway, and stops at once when aborted', async () => {
    const { url } = await listen((_, response) => response.setHeader('content-type', 'application/json').write('{'));
    const client = createClient({ baseUrl: url });
    await expect(client.checkAlive({ timeoutMs: 50, maxRetries: 0 })).rejects.toThrow('did not answer within 50 ms');
    await expect(client.checkAlive({ signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    expect(paused()).toEqual([]);
  });
});

describe('errors', () => {
  it('have a type, a code and the problem', async () => {
    const orchestrator = as('orchestrator');
    await expect(orchestrator.with({ token: 'csk_00' }).listKeys()).rejects.toBeInstanceOf(AuthenticationError);
    await expect(orchestrator.listKeys()).rejects.toBeInstanceOf(PermissionDeniedError);
    await expect(as('admin').setPaymentPolicy({ headers: { 'if-match': '"9"' } })).rejects.toBeInstanceOf(
      ConflictError,
    );
    const missing = orchestrator.getPayment({ path: { id: '../keys?x=#' } });
    await expect(missing).rejects.toBeInstanceOf(NotFoundError);
    await expect(missing).rejects.toMatchObject({ status: 404, code: 'payment_not_found' });
    const invalid = orchestrator.dryRunPayment({ body: { ...payer.body(900), amountMinor: 19.9 } });
    await expect(invalid).rejects.toBeInstanceOf(InvalidRequestError);
    await expect(invalid).rejects.toMatchObject({ problem: { errors: [expect.stringMatching(/^amountMinor must/)] } });
  });

  it.each([
    [200, { 'content-type': 'text/html' }],
    [200, { 'content-type': 'application/json' }],
    [307, { location: '/elsewhere' }],
  ])("are raised for another server's %d with %j", async (status, headers) => {
    const { url } = await listen((_, response) => response.writeHead(status, headers).end('<form>'));
    await expect(createClient({ baseUrl: url }).listKeys()).rejects.toMatchObject({ status, code: 'unexpected_reply' });
  });

  it('stop a wrong argument before anything is sent', async () => {
    const body = payer.body(900);
    await expect(as('app').closeSessions({ path: { id: '..' } })).rejects.toThrow('must be an id');
    // @ts-expect-error The key is required.
    await expect(as('orchestrator').proposePayment({ body })).rejects.toThrow('idempotencyKey must be');
    await expect(as('orchestrator').proposePayment({ body, idempotencyKey: '订单' })).rejects.toThrow('ASCII');
    await expect(as('admin').with({ token: 'csk_se\ncret' }).listKeys()).rejects.toThrow(
      /^The token is empty or malformed\.$/,
    );
    for (const baseUrl of ['localhost:8080', undefined])
      expect(() => createClient({ baseUrl: baseUrl! })).toThrow('baseUrl must');
    expect(sent).toEqual([]);
  });
});

it('fetches pages as they are needed', async () => {
  for (const amountMinor of [200, 300, 400, 500]) await payer.pay(amountMinor);
  const query = { userId: payer.userId, limit: 2, from: '2020-01-01T00:00:00+08:00', status: undefined };
  const seen: string[] = [];
  for await (const { amountMinor } of as('finance').paginate('listPayments', { query }))
    seen.push(`${amountMinor} after ${sent.length}`);
  expect(seen).toEqual(['500 after 1', '400 after 1', '300 after 2', '200 after 2', '100 after 3']);
});

it('pages through the feed until it has caught up', async () => {
  const query = { userId: payer.userId, limit: 1 };
  await eventually(async () => {
    const kinds: string[] = [];
    for await (const { kind } of as('app').paginate('followFeed', { query })) kinds.push(kind);
    expect(kinds).toEqual(['confirmation_needed', 'payment_made']);
  });
});

it('sends files, and reads text and empty replies', async () => {
  const finance = as('finance').with({ token: () => Promise.resolve(`${service.keys.finance}\r\n`) });
  expect(await finance.exportJournal({ query: { format: 'csv', book: 'sandbox' } })).toContain('CNY');
  expect(await as('app').closeSessions({ path: { id: payer.userId } })).toBeNull();
  await expect(finance.importStatement({ body: new Blob(['a,b\n1,2\n']) })).rejects.toMatchObject({
    code: expect.stringContaining('statement'),
  });
});

describe('waiting', () => {
  it('outlasts an outage, and ends with the decision', async () => {
    const payment = await payer.pay(19_900);
    faults = [...Array<Fault>(6).fill(loseReply), afterwards(() => payer.confirm(payment))];
    expect((await as('orchestrator').waitForPayment(payment.id)).status).toBe('executed');
    expect(sent).toHaveLength(8);
  });

  it('ends at its deadline, at an abort or at a refusal', async () => {
    const [{ id }, orchestrator] = [await payer.pay(19_900), as('orchestrator')];
    const late = orchestrator.waitForPayment(id, { timeoutMs: 50 });
    await expect(late).rejects.toBeInstanceOf(WaitTimeoutError);
    await expect(late).rejects.toMatchObject({ last: { id, status: 'needs_confirmation' } });
    const aborted = orchestrator.waitForPayment(id, { signal: AbortSignal.timeout(50) });
    await expect(aborted).rejects.toMatchObject({ name: 'TimeoutError' });
    await expect(orchestrator.waitForPayment('pay_1')).rejects.toBeInstanceOf(NotFoundError);
  });

  it('covers refunds, mandates and consent', async () => {
    const [orchestrator, user] = [as('orchestrator'), createClient({ baseUrl: service.url, token: payer.token })];
    const [{ userId }, idempotencyKey, path] = [payer, 'k', { id: (await payer.pay(900)).id }];
    const refund = await orchestrator.requestRefund({
      path,
      idempotencyKey,
      body: { amountMinor: 900, reason: '不要了' },
    });
    faults = [afterwards(() => as('finance').approveRefund({ path: { id: refund.id } }))];
    expect((await orchestrator.waitForRefund(refund.id)).status).toBe('refunded');

    const terms = { merchantIds: ['video'], currency: 'CNY', maxPerPaymentMinor: 900, budgetMinor: 900, maxCount: 1 };
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    const body = { ...terms, userId, agentId: 'assistant', period: 'month', expiresAt } as const;
    const mandate = await orchestrator.proposeMandate({ body, idempotencyKey });
    faults = [afterwards(() => user.revokeMandate({ path: { id: mandate.id } }))];
    expect((await orchestrator.waitForMandate(mandate.id)).status).toBe('declined');

    await as('admin').saveAgent({ path: { id: 'coach' }, body: { name: 'Coach', roles: ['health_assistant'] } });
    const { token } = await orchestrator.openTask({ body: { userId, agentId: 'coach', purpose: 'fitness_coaching' } });
    const fields = ['health.vitals.steps'];
    const { requestId } = await orchestrator.with({ token }).readData({ body: { fields, reason: 'To coach you' } });
    faults = [afterwards(() => user.approveConsentRequest({ path: { id: requestId! }, body: { fields } }))];
    expect((await orchestrator.waitForConsent(requestId!)).status).toBe('approved');
  });
});

it('follows the feed from now through an outage, and again from a stored cursor', async () => {
  faults = [afterwards(async () => payer.confirm(await payer.pay(19_900))), loseReply];
  const [onError, stop] = [jest.fn(), new AbortController()];
  const filter = { userId: payer.userId, limit: 1, signal: stop.signal, onError };
  const feed = as('app').follow({
    ...filter,
    cursor: null,
    start: 'now',
    kind: ['confirmation_needed', 'payment_made'],
  });
  const [first, second] = [(await feed.next()).value!, (await feed.next()).value!];

  expect([first, second]).toMatchObject([
    { kind: 'confirmation_needed', amountMinor: 19_900 },
    { kind: 'payment_made' },
  ]);
  expect(onError.mock.calls).toEqual([[expect.any(ConnectionError)]]);
  expect(
    (
      await as('app')
        .follow({ ...filter, cursor: first.cursor, kind: ['payment_made'] })
        .next()
    ).value,
  ).toEqual(second);
  await expect(as('app').follow({ cursor: 'nonsense' }).next()).rejects.toBeInstanceOf(InvalidRequestError);
  const idle = feed.next();
  stop.abort();
  await expect(idle).rejects.toMatchObject({ name: 'AbortError' });
});

it('verifies a webhook only when it is unchanged, fresh and ours', async () => {
  const [secret, body] = [`whsec_${'B'.repeat(32)}`, '{"type":"ping","data":{"id":"付"}}'];
  const signed = (at: Date) => ({
    'Webhook-Id': 'id',
    'Webhook-Timestamp': String(Math.floor(at.getTime() / 1_000)),
    'Webhook-Signature': new Webhook(secret).sign('id', at, body),
  });
  const headers = signed(new Date());
  expect(verifyWebhook(secret, Buffer.from(body), new Headers(headers)).data.id).toBe('付');
  expect(verifyWebhook(secret, await new Response(body).arrayBuffer(), headers).data.id).toBe('付');
  expect(() => verifyWebhook('', body, headers)).toThrow('secret is missing');
  expect(() => verifyWebhook(secret, body.replace('付', '退'), headers)).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(secret, body, signed(new Date(Date.now() - 360_000)))).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(secret.replace('BB', 'AA'), body, headers)).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(secret, JSON.parse(body) as string, headers)).toThrow('raw body');
});

describe('a conversation', () => {
  const terms = () => ({ userId: payer.userId, agentId: 'assistant', purpose: 'shopping' });
  const start = (taskId?: string) => as('orchestrator').with({ maxRetries: 0 }).conversation(terms(), taskId);
  const nine = { merchantId: 'video', amountMinor: 900, currency: 'CNY' };
  const pay = ({ agent }: Conversation, idempotencyKey = 'call') =>
    agent.proposePayment({ body: nine, idempotencyKey });
  const userEnds = ({ taskId }: Conversation) => payer.call(`POST /v1/tasks/${taskId}/end`);
  const down = refuse(503, 'storage_unavailable');
  const pass: Fault = (forward) => forward();

  afterEach(() => jest.restoreAllMocks());

  it('pays what the user ordered', async () => {
    const conversation = start();
    await expect(pay(conversation)).rejects.toBeInstanceOf(ConversationError);
    expect(sent).toEqual([]);
    await conversation.record('付9元');
    expect((await pay(conversation)).status).toBe('executed');
  });

  it('keeps concurrent turns in order, and makes the agent wait for them', async () => {
    const conversation = as('orchestrator').conversation(terms());
    faults = [loseReply, pass, loseReply];
    void conversation.record('付9元');
    void conversation.record('算了，不要了', { shown: '好的，马上付。' });
    expect((await pay(conversation)).status).toBe('needs_confirmation');
    expect(recorded).toEqual([{ utterance: '付9元' }, { utterance: '算了，不要了', shown: '好的，马上付。' }]);
  });

  it('holds the agent back until a lost turn is recorded, once', async () => {
    const conversation = start();
    await conversation.record('付9元');
    faults = [loseReply];
    await expect(conversation.record('算了，不要了')).rejects.toBeInstanceOf(ConnectionError);
    await expect(pay(conversation)).rejects.toThrow('not recorded');
    await expect(conversation.token()).rejects.toThrow('not recorded');
    await conversation.record('算了，不要了');
    faults = [down];
    await expect(conversation.record('真的不要')).rejects.toThrow();
    await conversation.record('谢谢');
    expect(said()).toEqual(['付9元', '算了，不要了', '真的不要', '谢谢']);
    expect((await pay(conversation)).status).toBe('needs_confirmation');
  });

  it('records a note in place of an assistant message that is too long', async () => {
    const conversation = start();
    await conversation.record('好', { shown: '😀'.repeat(4_000) });
    await conversation.record('好', { shown: `${'😀'.repeat(4_000)}付9元吗？` });
    expect(recorded.map(({ shown }) => shown)).toEqual([
      '😀'.repeat(4_000),
      expect.stringMatching(/^\[.*too long.*]$/),
    ]);
  });

  it.each([
    ['too long', '不要付'.repeat(3_000), undefined],
    ['under a used id', '不要付', 'm1'],
    ['under a malformed id', '不要付', '消息'],
  ])('ends the task when a turn is %s, and goes on in another', async (_, words, messageId) => {
    const conversation = start();
    await conversation.record('付9元', { messageId: 'm1' });
    const { taskId } = conversation;
    await expect(conversation.record(words, { messageId })).rejects.toThrow();
    await expect(pay(start(taskId))).rejects.toBeInstanceOf(ConversationError);
    await conversation.record('你好');
    expect((await conversation.agent.getOwnTask()).id).not.toBe(taskId);
    expect(said()).toEqual(['付9元', '你好']);
  });

  it('records a replayed message once, in any process and after its task is over', async () => {
    const first = start();
    const replay = async (conversation: Conversation) => {
      await conversation.record('你好', { messageId: 'm1' });
      await conversation.record('付9元', { messageId: 'm2' });
      return conversation.taskId;
    };
    const taskId = await replay(first);
    expect([await replay(start()), await replay(start(taskId))]).toEqual([taskId, taskId]);
    await first.end();
    expect(await replay(start(first.taskId))).toBe(taskId);
    await start().record('你好', { messageId: 'm1' });
    await first.record('在吗');
    await replay(first);
    expect(said()).toEqual(['你好', '付9元', '在吗']);
  });

  it('opens a task for a new turn only, once the user has ended one', async () => {
    const conversation = start();
    await conversation.record('你好');
    faults = [down];
    await expect(conversation.record('付9元')).rejects.toThrow();
    await userEnds(conversation);
    await expect(pay(start(conversation.taskId))).rejects.toThrow('The task is over');
    await conversation.record('在吗');
    expect(said()).toEqual(['你好', '在吗']);
    expect((await pay(conversation)).status).toBe('needs_confirmation');
  });

  it('goes on after its task has expired', async () => {
    const orchestrator = as('orchestrator');
    const brief = orchestrator.conversation({ ...terms(), lifetimeSeconds: 2 });
    await brief.record('你好');
    const path = { id: brief.taskId! };
    await eventually(async () => expect((await orchestrator.getTask({ path })).status).toBe('expired'));
    const conversation = start(path.id);
    await expect(pay(conversation)).rejects.toBeInstanceOf(ConversationError);
    await conversation.record('付9元');
    expect((await pay(conversation)).status).toBe('executed');
  });

  it('ends a full task, so that its tokens cannot act on words that were taken back', async () => {
    const conversation = start();
    for (let turn = 1; turn < 200; turn++) await conversation.record('你好');
    await conversation.record('付9元');
    const stale = as('orchestrator').with({ token: await conversation.token() });
    await conversation.record('算了，不要了');
    await expect(stale.proposePayment({ body: nine, idempotencyKey: 'k' })).rejects.toMatchObject({
      code: 'task_ended',
    });
    expect((await pay(conversation)).status).toBe('needs_confirmation');
  });

  it('does not keep an order that was denied a task for later', async () => {
    const conversation = start();
    faults = [refuse(403, 'user_frozen')];
    await expect(conversation.record('付9元')).rejects.toBeInstanceOf(PermissionDeniedError);
    await conversation.record('你好');
    expect(said()).toEqual(['你好']);
  });

  it('does not retry a payment in the next task', async () => {
    const conversation = as('orchestrator').conversation(terms());
    await conversation.record('付9元');
    const moveOn = afterwards(() => conversation.end().then(() => conversation.record('再付9元')));
    faults = [(forward) => loseReply(() => moveOn(forward))];
    await expect(pay(conversation)).rejects.toMatchObject({ name: 'ConnectionError', idempotencyKey: 'call' });
    expect(await charged()).toEqual([100, 900]);
  });

  it('holds the agent back when ending fails', async () => {
    const conversation = start();
    await conversation.record('付9元');
    faults = [down];
    await expect(conversation.end()).rejects.toThrow();
    await expect(pay(conversation)).rejects.toThrow('no live task');
  });

  it('renews its token at half of its life, and uses the rest while renewal fails', async () => {
    const conversation = start();
    await conversation.record('你好');
    const [first, now] = [await conversation.token(), Date.now()];
    const clock = jest.spyOn(Date, 'now').mockReturnValue(now + 200_000);
    expect(await conversation.token()).toBe(first);
    clock.mockReturnValue(now + 301_000);
    faults = [down];
    expect(await conversation.token()).toBe(first);
    const token = await conversation.token();
    expect(token).not.toBe(first);
    expect((await as('orchestrator').with({ token }).getOwnTask()).id).toBe(conversation.taskId);
  });

  it("refuses to resume another user's task", async () => {
    const theirs = start();
    await theirs.record('你好');
    payer = await Payer.create(service);
    await expect(start(theirs.taskId).record('付9元')).rejects.toThrow('another user');
    await expect(start(theirs.taskId).token()).rejects.toThrow('another user');
    await expect(start(theirs.taskId).end()).rejects.toThrow('another user');
  });
});

describe.each(['docs/clients.md', 'docs/mcp.md', 'libs/client/README.md'])('the first snippet of %s', (file) => {
  const AsyncFunction = (async () => {}).constructor as new (...source: string[]) => (...given: unknown[]) => unknown;

  it.each([
    ['付9元', [100, 900]],
    ['算了，不要了', [100]],
  ])('follows a later %s', async (words, charges) => {
    const [, snippet] = /```ts\n(.*?)```/s.exec(readFileSync(file, 'utf8'))!;
    const orchestrator = as('orchestrator');
    const given = {
      createClient: () => orchestrator,
      Client: McpClient,
      StreamableHTTPClientTransport,
      baseUrl: service.url,
      orchestratorKey: service.keys.orchestrator,
      userId: payer.userId,
      // The user has already said one thing, in another process.
      storedTaskId: await firstTurn(words === '付9元' ? '你好' : '付9元'),
      message: { id: 'm2', text: words },
      lastReply: '还有别的吗？',
      toolCallId: 'call_1',
    };
    await new AsyncFunction(...Object.keys(given), snippet!.replace(/^import .*/gm, ''))(...Object.values(given));
    expect(recorded.at(-1)).toEqual({ utterance: words, shown: '还有别的吗？' });
    expect(await charged()).toEqual(charges);
    await eventually(async () =>
      expect((await as('finance').listPayments({ query: { userId: payer.userId } })).items).toHaveLength(2),
    );
  });

  async function firstTurn(words: string) {
    const conversation = as('orchestrator').conversation({
      userId: payer.userId,
      agentId: 'assistant',
      purpose: 'shopping',
    });
    await conversation.record(words);
    return conversation.taskId;
  }
});

describe('the examples', () => {
  /** Makes these calls, one a turn, and then says what came of each. */
  const scripted =
    (...inputs: Record<string, unknown>[]): Model =>
    (messages) => {
      const results = messages.flatMap((message) => (message.role === 'tool' ? [message.result] : []));
      const input = inputs[results.length];
      const calls = input ? [{ id: `call_${results.length}`, name: 'pay', input }] : [];
      return Promise.resolve({ role: 'assistant', text: JSON.stringify(results), calls });
    };

  /** Opens the host's sign-in as the user's browser would, and comes back with Countersign's cookie. */
  async function browserOf(hostUrl: string, returnTo: string): Promise<Client> {
    const login = `${hostUrl}/login?returnTo=${returnTo}`;
    expect((await fetch(login)).status).toBe(401);
    const redirect = await fetch(login, { headers: { cookie: payer.userId }, redirect: 'manual' });
    const { pathname, hash } = new URL(redirect.headers.get('location')!);
    expect(pathname).toBe(returnTo);
    const page = createClient({ baseUrl: service.url });
    const { headers } = await page.send('signIn', { body: { code: hash.replace('#session=', '') } });
    return page.with({ headers: { cookie: headers.get('set-cookie')!.split(';')[0]!, 'countersign-session': 'user' } });
  }

  it.each([
    ['你好', '付9元', 'executed', [100, 900]],
    ['付9元', '算了，不要了', 'declined', [100]],
  ])('record each turn, so that %s and then %s is %s', async (first, words, status, charges) => {
    const payNine = scripted({ merchantId: 'video', yuan: '9', order: 'EP-2' });
    const chat = openChat({
      orchestrator: as('orchestrator'),
      // The model pays after the second message, whatever that says.
      model: (messages, tools) =>
        messages.length === 1
          ? Promise.resolve({ role: 'assistant', text: '现在付9元吗？', calls: [] })
          : payNine(messages, tools),
      userId: payer.userId,
      askUser: ({ id }) => void payer.call(`POST /v1/payments/${id}/decline`),
    });
    await chat.say(first);
    expect(JSON.parse(await chat.say(words))).toMatchObject([{ status }]);
    await chat.end();
    expect(recorded).toEqual([{ utterance: first }, { utterance: words, shown: '现在付9元吗？' }]);
    expect(await charged()).toEqual(charges);
  });

  it('take a model that errs and repeats itself, and a user who is notified, to one payment', async () => {
    const [host, inbox] = [await listen(), new Map<string, string>()];
    const { secret } = await as('admin').createWebhook({ body: { url: `${host.url}/webhooks` } });
    const app = hostApp({
      app: as('app'),
      webhookSecret: secret,
      signedInUser: ({ headers }) => headers.cookie,
      notify: ({ id, userId, text }) => Promise.resolve(void inbox.set(id, `${userId} ${text}`)),
    });
    host.server.on('request', app);
    expect((await fetch(`${host.url}/webhooks`, { method: 'POST', body: '{}' })).status).toBe(400);

    const order = { merchantId: 'video', yuan: '19.9', order: 'MONTH-1' };
    const askUser = jest.fn();
    const reply = openChat({
      orchestrator: as('orchestrator'),
      model: scripted({ ...order, yuan: 19.9 }, order, order),
      userId: payer.userId,
      askUser,
    }).say('买个月卡，19.9元');
    const link = await eventually(() => new URL([...inbox.values()][0]!.split(' ').at(-1)!));
    const browser = await browserOf(host.url, link.pathname);
    const path = { id: link.pathname.split('/').at(-1)! };
    const { amountMinor, currency, merchantId } = await browser.getPayment({ path });
    await browser.confirmPayment({ path, body: { amountMinor, currency, merchantId } });

    expect(JSON.parse(await reply)).toMatchObject([
      { error: expect.any(String) },
      { status: 'executed' },
      { status: 'executed' },
    ]);
    expect(askUser).toHaveBeenCalledTimes(1);
    expect(await charged()).toEqual([100, 1_990]);
    await eventually(() => expect([...inbox.values()]).toContain(`${payer.userId} Your assistant paid video.`));
  });
});
