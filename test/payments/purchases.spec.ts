import { createLocalJWKSet, type JSONWebKeySet, jwtVerify } from 'jose';
import type { CommitView } from '#oversight/trail';
import type { IssuedKey } from '#context/identity';
import type {
  Allowance,
  AuthorizationView,
  DryRun,
  MandateView,
  PaymentView,
  QuoteView,
  RefundView,
} from '#spending/payments';
import type { NoticeView } from '#oversight/webhooks';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, PIN, stockDirectory } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';

let service: Service;
beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT);
});
afterAll(() => service.destroy());

const ITEMS = [{ name: '年度会员', quantity: 1 }];
const quoteFor = ({ userId }: Payer, amountMinor: number) =>
  service.call<QuoteView>(
    service.keys.app,
    'POST /v1/quotes',
    { userId, merchantId: 'video', amountMinor, currency: 'CNY', items: ITEMS },
    { key: null },
  );
const leftToday = async (payer: Payer) =>
  (await payer.call<Allowance>('GET /v1/me/limits')).currencies[0]!.remaining.dailyMinor;

describe('a quote', () => {
  it('pays once, however often it is used, and shows its items to the user alone', async () => {
    const payer = await Payer.regular(service);
    const quote = await quoteFor(payer, 900);
    const payments = await times(50, () => payer.pay(900, { quoteId: quote.id, utterance: '帮我续费会员' }));

    expect(new Set(payments.map(({ id }) => id)).size).toBe(1);
    expect(await payer.get(payments[0]!)).toMatchObject({ status: 'executed', tier: 'auto', items: ITEMS });
    expect(await payer.charges()).toHaveLength(2);
    expect(
      JSON.stringify(await service.all(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`)),
    ).not.toContain('年度会员');
  });

  it('is no use to another user', async () => {
    const [owner, other] = await times(2, () => Payer.regular(service));
    expect(codesOf(await other!.pay(900, { quoteId: (await quoteFor(owner!, 900)).id }))).toEqual(['quote_unknown']);
  });
});

describe('a mandate', () => {
  async function granted(changes: object) {
    const payer = await Payer.create(service);
    await payer.enrolPin();
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    const terms = {
      merchantIds: ['video'],
      currency: 'CNY',
      maxPerPaymentMinor: 19_900,
      budgetMinor: 1e6,
      period: 'month',
      maxCount: 1_000,
      expiresAt,
    };
    const { id } = await service.call<MandateView>(service.keys.orchestrator, 'POST /v1/mandates', {
      userId: payer.userId,
      agentId: 'assistant',
      ...terms,
      ...changes,
    });
    expect((await payer.request(`POST /v1/mandates/${id}/confirm`)).body.code).toBe('factor_required');
    await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
    return {
      payer,
      id,
      renew: (amountMinor: number, fields = {}) =>
        payer.pay(amountMinor, { mandateId: id, utterance: undefined, ...fields }),
    };
  }

  it.each([
    ['budget', { budgetMinor: 37_500 }, 37],
    ['count', { maxCount: 12 }, 12],
  ])('is never taken past its %s by 200 payments at once', async (_, terms, allowed) => {
    const { payer, id, renew } = await granted(terms);
    const payments = await times(200, () => renew(1_000));
    expect(payments.filter(({ status }) => status === 'executed')).toHaveLength(allowed);
    expect(payments.filter(({ status }) => status === 'rejected')).toHaveLength(200 - allowed);
    expect(await payer.charges()).toHaveLength(allowed);
    expect((await payer.call<MandateView>(`GET /v1/mandates/${id}`)).usedCount).toBe(allowed);
  });

  it.each([
    ['with an order number', { reference: '2027-01' }],
    ['without one', { reference: undefined }],
  ])('pays a renewal once when it is retried under fresh keys %s', async (_, fields) => {
    const { payer, renew } = await granted({});
    await times(30, () => renew(19_900, fields));
    expect(await payer.charges()).toHaveLength(1);
  });

  it('stops the payment after its revocation', async () => {
    const { payer, id, renew } = await granted({ description: '每月续费' });
    expect((await renew(100)).status).toBe('executed');
    await payer.call(`POST /v1/mandates/${id}/revoke`);
    expect(codesOf(await renew(200))).toEqual(['mandate_revoked']);
    expect(await service.all(payer.token, '/v1/me/mandates')).toMatchObject([
      { status: 'revoked', description: '每月续费' },
    ]);
    expect((await (await Payer.create(service)).request(`POST /v1/mandates/${id}/revoke`)).status).toBe(404);
  });
});

it('adds and pays a new merchant by one strong confirmation, unless the platform blocks it', async () => {
  const payer = await Payer.create(service);
  await payer.enrolPin();
  const [rejected, blocked] = [
    await payer.pay(900, { merchantId: 'stall' }),
    await payer.pay(900, { merchantId: 'fraud' }),
  ];
  expect(rejected).toMatchObject({ status: 'rejected', approvalUrl: expect.any(String) });
  expect(blocked.approvalUrl).toBeUndefined();

  const replies = await times(4, () => payer.tryConfirm(rejected, PIN));

  const paid = replies.filter(({ status }) => status === 200).map(({ body }) => body);
  expect(paid).toMatchObject([{ status: 'executed', follows: rejected.id }]);
  expect((await payer.get(paid[0]!)).utterance).toBe('付9.00元');
  expect((await payer.pay(800, { merchantId: 'stall' })).status).toBe('executed');
  await payer.call('PUT /v1/me/merchants/fraud', { choice: 'allowed' });
  expect(codesOf(await payer.pay(900, { merchantId: 'fraud' }))).toContain('merchant_blocked');
});

describe("the host's own checkout", () => {
  async function authorized() {
    const payer = await Payer.regular(service);
    await payer.useMethod(undefined, 'external');
    const payment = await payer.pay(900);
    const { authorization } = await service.call<AuthorizationView>(
      service.keys.app,
      `GET /v1/payments/${payment.id}/authorization`,
    );
    const redeem = (token = authorization) =>
      service.request(service.keys.app, 'POST /v1/authorizations/redeem', {
        authorization: token,
        merchantId: 'video',
        amountMinor: 900,
        currency: 'CNY',
      });
    return { payer, payment, authorization, redeem };
  }
  const within = (redeemSeconds: number, reportSeconds: number) =>
    changePolicy(service, { external: { redeemSeconds, reportSeconds } });
  afterEach(() => within(900, 900));

  it('gets a signed authorization that one of many redeems, then reports the charge and its refund', async () => {
    const { payer, payment, authorization, redeem } = await authorized();
    const keys = createLocalJWKSet(await service.call<JSONWebKeySet>(undefined, 'GET /.well-known/jwks.json'));
    expect((await jwtVerify(authorization, keys)).payload).toMatchObject({
      jti: payment.id,
      merchantId: 'video',
      amountMinor: 900,
      currency: 'CNY',
    });
    const [header, , signature] = authorization.split('.');
    const altered = Buffer.from(JSON.stringify({ jti: payment.id, amountMinor: 90_000 })).toString('base64url');
    expect((await redeem([header, altered, signature].join('.'))).body.code).toBe('authorization_invalid');

    expect((await times(20, () => redeem())).map(({ status }) => status).sort()).toEqual([
      201,
      ...Array<number>(19).fill(409),
    ]);

    const succeeded = { status: 'succeeded', providerRef: 'host-1' };
    expect(await service.call(service.keys.app, `POST /v1/payments/${payment.id}/outcome`, succeeded)).toMatchObject({
      status: 'executed',
      sandbox: false,
    });
    const { body: refund } = await payer.refund(payment, 900);
    expect(refund.status).toBe('processing');
    await service.call(service.keys.app, `POST /v1/refunds/${refund.id}/outcome`, succeeded);
    expect((await payer.get(payment)).status).toBe('refunded');
    expect(await payer.charges()).toHaveLength(1);
  });

  it('loses an authorization that it does not redeem, which frees the budget', async () => {
    await within(3, 900);
    const { payer, payment, redeem } = await authorized();
    await eventually(async () => expect((await payer.get(payment)).status).toBe('expired'));
    expect((await redeem()).body.code).toBe('authorization_expired');
    expect(await leftToday(payer)).toBe(1_000_000 - 100);
  });

  it('raises an alert when it redeems and never reports', async () => {
    await within(900, 1);
    const { payer, payment, redeem } = await authorized();
    await redeem();
    await eventually(async () => {
      expect(await service.all<NoticeView>(payer.token, '/v1/me/notices?kind=alert')).toMatchObject([
        { subjectId: payment.id, code: 'outcome_not_reported' },
      ]);
    });
    expect(await payer.get(payment)).toMatchObject({ status: 'processing', outcomeUnknown: true });
    expect(await leftToday(payer)).toBe(1_000_000 - 1_000);
  });
});

describe('refund requests', () => {
  it("wait in finance's queue, where reading the reason is recorded", async () => {
    const payer = await Payer.regular(service);
    const { finance, auditor } = service.keys;
    const payment = await payer.pay(900);
    const { id } = await payer.call<RefundView>(`POST /v1/payments/${payment.id}/refund-requests`, {
      amountMinor: 900,
      reason: '买错了',
    });
    const queue = () => service.all<RefundView>(finance, `/v1/refunds?status=needs_approval&userId=${payer.userId}`);
    expect((await queue()).map((refund) => [refund.id, refund.reason])).toEqual([[id, undefined]]);
    expect((await payer.get(payment)).refundedMinor).toBe(0);

    expect((await service.call<RefundView>(finance, `POST /v1/refunds/${id}/read-reason`)).reason).toBe('买错了');
    expect((await service.all<CommitView>(auditor, `/v1/audit/trail?userId=${payer.userId}`))[0]?.command).toBe(
      'ReadRefundReason',
    );
    await times(5, () => service.call(finance, `POST /v1/refunds/${id}/approve`));

    expect(await queue()).toEqual([]);
    expect(await payer.charges()).toContainEqual(
      expect.objectContaining({ paymentId: payment.id, refundedMinor: 900 }),
    );
  });

  it('need a second principal above the bar', async () => {
    const payer = await Payer.create(service);
    await payer.enrolPin();
    const payment = await payer.confirm(await payer.pay(400_000), PIN);
    expect((await payer.refund(payment, 100_000, {}, service.keys.app)).body.status).toBe('refunded');
    const { body: refund } = await payer.refund(payment, 200_000);
    const approve = (key: string) => service.request<RefundView>(key, `POST /v1/refunds/${refund.id}/approve`);

    expect((await approve(service.keys.finance)).body.code).toBe('second_principal_required');
    const colleague = await service.call<IssuedKey>(service.keys.admin, 'POST /v1/keys', {
      role: 'finance',
      name: 'second signer',
    });
    expect((await approve(colleague.key)).body.status).toBe('refunded');
  });
});

it('says in a dry run just what then happens, and records nothing', async () => {
  const payer = await Payer.regular(service);
  const trail = () => service.all(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`);
  const bodies = [payer.body(900), payer.body(20_000), payer.body(900, { merchantId: 'casino' })];
  const dryRun = (body: object) =>
    service.call<DryRun>(service.keys.orchestrator, 'POST /v1/payments/dry-run', body, { key: null });
  const before = await trail();

  const foreseen = await Promise.all(bodies.map(dryRun));

  expect(await trail()).toEqual(before);
  expect(foreseen.map(({ outcome }) => outcome)).toEqual(['authorized', 'needs_confirmation', 'rejected']);
  expect(foreseen[0]?.remaining).toEqual({ dailyMinor: 999_900, monthlyMinor: 4_999_900, autoDailyMinor: 10_000 });
  const made: PaymentView[] = await Promise.all(bodies.map(async (body) => (await payer.send(body)).body));
  expect(made).toMatchObject(foreseen.map(({ tier, reasons }) => ({ tier, reasons })));
  expect(await dryRun(bodies[0]!)).toMatchObject({ outcome: 'existing_payment', existingPaymentId: made[0]!.id });
});
