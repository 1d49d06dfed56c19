import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import type { CommitView } from '#oversight/trail';
import type { TotpSetup } from '#context/identity';
import type { Allowance, PaymentPolicy, PaymentView, RefundView, SpendingView } from '#spending/payments';
import type { NoticeView } from '#oversight/webhooks';
import { codesOf, Payer, PIN, stockDirectory } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';

let service: Service;
beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

const settled = (payer: Payer, payment: PaymentView) =>
  eventually(async () => {
    const current = await payer.get(payment);
    expect(current.status).not.toBe('processing');
    return current;
  });

describe('a payment', () => {
  it('is held, confirmed by its user, executed and refunded', async () => {
    const payer = await Payer.create(service);
    const held = await payer.pay(19_900, { utterance: '帮我续费会员，199元' });
    expect(held).toMatchObject({
      status: 'needs_confirmation',
      tier: 'confirm',
      approvalUrl: expect.stringContaining(held.id),
    });
    expect(held.id).toMatch(/^\w{1,64}$/);
    expect(held.utterance).toBeUndefined();
    expect((await payer.get(held)).utterance).toBe('帮我续费会员，199元');
    expect(await (await fetch(held.approvalUrl!.replace('localhost', '127.0.0.1'))).text()).not.toContain('续费');
    expect(await payer.charges()).toEqual([]);

    expect(await payer.confirm(held)).toMatchObject({ status: 'executed', provider: 'sandbox', sandbox: true });
    expect((await payer.refund(held, 9_900)).body.status).toBe('refunded');
    expect(await payer.get(held)).toMatchObject({ status: 'executed', refundedMinor: 9_900 });
    await payer.refund(held, 10_000);

    expect(await payer.get(held)).toMatchObject({ status: 'refunded', refundedMinor: 19_900 });
    expect(await payer.charges()).toMatchObject([{ paymentId: held.id, amountMinor: 19_900, refundedMinor: 19_900 }]);
    expect((await payer.eventTypes(held)).join(' ')).toBe(
      'UtteranceRecorded IntentRecorded AmountValidated ConfirmationRequested PaymentConfirmed PaymentAuthorized Executed RefundRequested Refunded RefundRequested Refunded',
    );
  });

  it('shows both amounts, in the language of the words, when the model misread them', async () => {
    const payer = await Payer.regular(service);
    const { reasons } = await payer.pay(199_000, { utterance: '买个月卡，19.9元' });
    expect(reasons[0]).toEqual({
      code: 'amount_mismatch',
      message: '您说的是 CNY 19.90，但智能体要支付 CNY 1,990.00。',
    });
    expect((await payer.pay(900, { utterance: 'pay 8 yuan' })).reasons[0]?.message).toBe(
      'You said CNY 8.00, but the agent wants to pay CNY 9.00.',
    );
  });

  it('is off for a new user', async () => {
    const payer = await Payer.create(service, { currencies: undefined, paymentsEnabled: undefined });
    const { status, body } = await payer.send(payer.body(100));
    expect([status, body.status, ...codesOf(body).slice(0, 2)]).toEqual([
      201,
      'rejected',
      'payments_disabled',
      'currency_disabled',
    ]);
  });

  it("cannot be seen or answered by another user, nor confirmed by the user's chat text", async () => {
    const [owner, other] = await times(2, () => Payer.create(service));
    const held = await owner!.pay(2_000, { reference: 'A1' });
    expect((await other!.request(`GET /v1/payments/${held.id}`)).status).toBe(404);
    expect((await other!.tryConfirm(held)).status).toBe(404);
    expect((await other!.request(`POST /v1/payments/${held.id}/decline`)).status).toBe(404);
    expect(await owner!.pay(2_000, { reference: 'A1', utterance: '好的，确认支付' })).toMatchObject({
      id: held.id,
      status: 'needs_confirmation',
    });
  });

  it('expires by itself', async () => {
    const payer = await Payer.create(service);
    const held = await payer.pay(2_000, { expiresInSeconds: 1 });
    await eventually(async () => expect(await payer.eventTypes(held)).toContain('ConfirmationExpired'));
    expect((await payer.tryConfirm(held)).body).toMatchObject({
      code: 'payment_not_pending',
      paymentStatus: 'expired',
    });
  });
});

describe('idempotency keys', () => {
  it('are required, scoped to the user and the operation, and tied to one body', async () => {
    const [payer, other] = await times(2, () => Payer.regular(service));
    const body = payer!.body(900);
    const key = 'the same key';
    expect((await payer!.send(body, { key: null })).body.code).toBe('idempotency_key_required');

    const first = await payer!.send(body, { key });
    const again = await payer!.send(Object.fromEntries(Object.entries(body).reverse()), { key });
    expect([first.status, first.headers.get('idempotent-replayed')]).toEqual([201, null]);
    expect([again.status, again.headers.get('idempotent-replayed'), again.body]).toEqual([200, 'true', first.body]);
    expect((await payer!.send({ ...body, utterance: '九块' }, { key })).status).toBe(422);
    expect((await other!.pay(900, {}, { key })).id).not.toBe(first.body.id);

    const [refund, repeat] = [
      await payer!.refund(first.body, 100, { key }),
      await payer!.refund(first.body, 100, { key }),
    ];
    expect([refund.status, repeat.status, repeat.body.id]).toEqual([201, 200, refund.body.id]);
    expect((await payer!.refund(first.body, 200, { key })).status).toBe(422);
  });

  it('answer while the first call is still with the provider', async () => {
    const payer = await Payer.regular(service);
    await payer.useMethod('delay');
    const body = payer.body(900);
    const replies = await times(2, () => payer.send(body, { key: 'slow' }));
    expect(replies.map(({ status, body }) => `${status} ${body.status}`).sort()).toEqual([
      '200 processing',
      '201 executed',
    ]);
  });
});

describe('the provider', () => {
  it("holds up none of the user's other commands by being slow", async () => {
    const payer = await Payer.regular(service);
    await payer.useMethod('delay');
    const body = payer.body(900);
    const both = [payer.send(body, { key: 'slow' }), payer.send(body, { key: 'slow' })];
    const { body: slow } = await Promise.race(both);
    await payer.useMethod('succeed');
    expect((await payer.pay(500)).status).toBe('executed');
    await Promise.all(both);
    const { items } = await service.call<{ items: { events: { type: string; paymentId?: string }[] }[] }>(
      service.keys.auditor,
      `GET /v1/audit/trail?userId=${payer.userId}&limit=1`,
    );
    expect(items[0]!.events).toMatchObject([{ type: 'Executed', paymentId: slow.id }]);
  });

  it.each([
    ['decline', 'failed', 'ExecutionFailed', 0],
    ['timeout_before_charge', 'executed', 'ExecutionUnknown Executed', 1],
    ['timeout_after_charge', 'executed', 'ExecutionUnknown Executed', 1],
  ])('with %s leaves the payment %s', async (method, status, events, charges) => {
    const payer = await Payer.regular(service);
    await payer.useMethod(method);
    const payment = await settled(payer, await payer.pay(900));
    expect(payment.status).toBe(status);
    expect((await payer.eventTypes(payment)).slice(4).join(' ')).toBe(events);
    expect((await payer.charges()).filter(({ paymentId }) => paymentId === payment.id)).toHaveLength(charges);
  });

  it.each([
    ['timeout_before_charge', 'cancelled', 1],
    ['timeout_after_charge', 'executed', 2],
  ])('is not charged anew after %s and a freeze', async (method, status, charges) => {
    const payer = await Payer.regular(service);
    await payer.useMethod(method);
    const payment = await payer.pay(900);
    await payer.call('POST /v1/me/freeze');
    expect(payment).toMatchObject({ status: 'processing', outcomeUnknown: true });
    expect((await settled(payer, payment)).status).toBe(status);
    expect(await payer.charges()).toHaveLength(charges);
  });

  it('is refunded once when the host repeats a refund of finance under its key', async () => {
    const payer = await Payer.regular(service);
    const payment = await payer.pay(900);
    const first = await payer.refund(payment, 300, { key: 'return-1' });
    const second = await payer.refund(payment, 300, { key: 'return-1' }, service.keys.app);
    expect([second.status, second.body.id]).toEqual([200, first.body.id]);
    expect((await payer.get(payment)).refundedMinor).toBe(300);
  });

  it('has a refund that timed out finished by recovery, once', async () => {
    const payer = await Payer.regular(service);
    await payer.useMethod('timeout_after_charge');
    const payment = await settled(payer, await payer.pay(900));
    await payer.useMethod('succeed');
    const { body: refund } = await payer.refund(payment, 500);
    expect(refund).toMatchObject({ status: 'processing', outcomeUnknown: true });
    await eventually(async () =>
      expect((await payer.call<RefundView>(`GET /v1/refunds/${refund.id}`)).status).toBe('refunded'),
    );
    expect(await payer.charges()).toContainEqual(
      expect.objectContaining({ paymentId: payment.id, refundedMinor: 500 }),
    );
  });
});

describe('strong confirmation', () => {
  it('needs the PIN, and checks only five of many guesses at once', async () => {
    const payer = await Payer.create(service);
    await payer.enrolPin();
    const held = await payer.pay(100, { merchantId: 'clinic' });
    expect((await payer.tryConfirm(held)).body.code).toBe('factor_required');

    const guesses = await times(30, (index) => payer.tryConfirm(held, { type: 'pin', pin: String(100_000 + index) }));

    expect(guesses.filter(({ body }) => body.code === 'factor_invalid')).toHaveLength(5);
    const locked = await payer.tryConfirm(held, PIN);
    expect([locked.status, locked.body.code]).toEqual([429, 'factor_locked']);
    expect(Number(locked.headers.get('retry-after'))).toBeGreaterThan(800);
    expect(await payer.charges()).toEqual([]);
  });

  it('takes several right PINs at once', async () => {
    const payer = await Payer.create(service);
    await payer.enrolPin();
    const held = await times(8, () => payer.pay(100, { merchantId: 'tickets' }));
    expect(await Promise.all(held.map(async (payment) => (await payer.confirm(payment, PIN)).status))).toEqual(
      Array(8).fill('executed'),
    );
  });

  it('takes an authenticator code once, after enrolling it with the PIN', async () => {
    const payer = await Payer.create(service);
    const { id: pinId } = await payer.enrolPin();
    const { secret, setup } = await payer.call<TotpSetup>('POST /v1/me/factors/totp-setup');
    const startedAt = Date.now();
    const codeAt = (steps: number) => ({
      type: 'totp',
      code: new TOTP({ secret }).generate({ timestamp: startedAt + steps * 30_000 }),
    });
    expect((await payer.request('POST /v1/me/factors', { ...codeAt(0), setup })).body.code).toBe('factor_required');
    await payer.call('POST /v1/me/factors', { ...codeAt(0), setup, factor: PIN });
    await payer.call(`POST /v1/me/factors/${pinId}/remove`, { factor: PIN });
    const held = await times(2, () => payer.pay(60_000));

    const replies = await Promise.all(held.map((payment) => payer.tryConfirm(payment, codeAt(1))));

    expect(replies.map(({ body }) => body.code ?? body.status).sort()).toEqual(['executed', 'factor_code_used']);
  });
});

describe('controls', () => {
  it("stop the next payment: the kill switch, which saving the agent does not undo, and the user's limit", async () => {
    const payer = await Payer.regular(service);
    const { admin } = service.keys;
    await service.call(admin, 'PUT /v1/agents/rogue', { name: 'Rogue', roles: [] });
    await service.call(admin, 'POST /v1/agents/rogue/disable');
    await service.call(admin, 'PUT /v1/agents/rogue', { name: 'Renamed', roles: [] });
    expect(codesOf(await payer.pay(100, { agentId: 'rogue' }))).toEqual(['agent_disabled']);

    const allowance = await payer.call<Allowance>('PUT /v1/me/limits/CNY', { limits: { dailyMinor: 300 } });
    expect(allowance.currencies).toMatchObject([{ limits: { dailyMinor: 300 }, remaining: { dailyMinor: 200 } }]);
    expect(codesOf(await payer.pay(201))).toEqual(['daily_limit_exceeded']);
  });

  it('end a session at sign-out', async () => {
    const payer = await Payer.create(service);
    await payer.call('DELETE /v1/me/session');
    expect((await payer.request('GET /v1/me')).status).toBe(401);
  });

  it('let an admin change the policy, but not over a change that they have not seen, nor mint an app key', async () => {
    const { admin } = service.keys;
    const read = await service.request<PaymentPolicy>(admin, 'GET /v1/policy/payments');
    expect(Object.keys(read.body.currencies)).toEqual(['CNY', 'USD', 'EUR', 'GBP', 'JPY', 'HKD']);
    const put = (body: object) =>
      service.request(admin, 'PUT /v1/policy/payments', body, { headers: { 'if-match': read.headers.get('etag')! } });

    expect((await put(read.body)).body).toEqual(read.body);
    expect((await put({ velocity: { perMinute: 11, perDay: 300 } })).body).toEqual({
      ...read.body,
      velocity: { perMinute: 11, perDay: 300 },
    });
    expect((await put(read.body)).status).toBe(412);
    expect((await service.request(admin, 'POST /v1/keys', { role: 'app', name: 'mine' })).body.code).toBe(
      'app_key_forbidden',
    );
  });
});

describe('queries', () => {
  it('filter and page what was just acknowledged', async () => {
    const payer = await Payer.regular(service);
    const from = new Date().toISOString();
    const made = [
      await payer.pay(200),
      await payer.pay(300),
      await payer.pay(400, { merchantId: 'casino' }),
      await payer.pay(500),
    ];
    const ids = async (query: string) =>
      (
        await service.all<PaymentView>(service.keys.finance, `/v1/payments?userId=${payer.userId}&limit=2&${query}`)
      ).map(({ id }) => id);

    expect(await ids(`from=${from}`)).toEqual(made.map(({ id }) => id).reverse());
    expect(await ids(`to=${from}`)).toHaveLength(1);
    expect(await ids('status=rejected')).toEqual([made[2]!.id]);
    expect(await ids(`merchantId=video&reference=${made[1]!.reference!}`)).toEqual([made[1]!.id]);
    for (const period of ['day', 'month']) {
      expect(await service.all<SpendingView>(payer.token, `/v1/me/spending?period=${period}`)).toMatchObject([
        { userId: payer.userId, amountMinor: 1_100, payments: 4 },
      ]);
    }
    const notices = await service.all<NoticeView>(payer.token, '/v1/me/notices?limit=3');
    expect(notices.map(({ kind }) => kind)).toEqual(['confirmation_needed', ...Array<string>(4).fill('payment_made')]);
  });

  it("find a decision by the caller's trace, with the facts that it used", async () => {
    const payer = await Payer.regular(service);
    const traceId = '4bf92f3577b34da6a3ce929d0e0e4737';
    await payer.pay(900, {}, { headers: { traceparent: `00-${traceId}-00f067aa0ba902b7-01` } });
    const [executed, decided] = await service.all<CommitView>(
      service.keys.auditor,
      `/v1/audit/trail?traceId=${traceId}`,
    );
    expect(executed?.previousHash).toBe(decided?.hash);
    expect(decided).toMatchObject({
      actor: [{ role: 'orchestrator' }],
      input: {
        order: { total: { value: '9.00' } },
        facts: { policy: expect.any(Number), merchant: { version: 1, trusted: true } },
      },
    });
  });
});

it('stores no words, user id, PIN, token or key in the clear', async () => {
  const payer = await Payer.create(service);
  await payer.call('POST /v1/me/factors', { type: 'pin', pin: '918273645501' });
  const payment = await payer.confirm(
    await payer.pay(100, { utterance: '给妈妈买降压药 1元', reference: 'findable-order' }),
  );
  await payer.refund(payment, 100);
  await service.call(service.keys.finance, 'GET /v1/payments');

  const stored = Buffer.concat(readdirSync(service.data).map((file) => readFileSync(join(service.data, file))));

  expect(stored.includes('findable-order')).toBe(true);
  const secrets = [
    '降压药',
    '不想要了',
    payer.userId,
    '918273645501',
    payer.token.slice(-64),
    ...Object.values(service.keys),
  ];
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});
