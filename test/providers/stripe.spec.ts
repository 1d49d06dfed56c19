import type { PaymentPolicy, PaymentView, RefundView, SpendingView } from '#spending/payments';
import type { NoticeView } from '#oversight/webhooks';
import { DISPUTE_FEE } from '../../libs/spending/providers/test/stripe-account.js';
import { signStripeEvent, StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { projecting, totals } from '../support/books.js';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { stripePayer } from './payers.js';

jest.setTimeout(60_000);

const stripe = new StripeDouble();
let service: Service;

beforeAll(async () => {
  await stripe.start();
  service = await Service.create({ env: { ...stripe.environment(), LOG_LEVEL: 'info' } });
  await stockDirectory(service);
  await projecting(service);
  const { currencies } = await service.call<PaymentPolicy>(service.keys.admin, 'GET /v1/policy/payments');
  const like = currencies.CNY!;
  const rupiah = Object.fromEntries(
    Object.entries(like).map(([name, minor]) => [name, Number(minor) * 1e5]),
  ) as unknown as typeof like;
  await changePolicy(service, {
    ...NO_VELOCITY_LIMIT,
    currencies: { ...currencies, IDR: rupiah, ISK: like, KWD: like, UGX: like },
  });
});
beforeEach(() => {
  stripe.heal();
  stripe.takeDeliveries();
});
afterAll(async () => {
  await service.destroy();
  await stripe.stop();
});

const deliver = async (deliveries = stripe.takeDeliveries()) =>
  (await stripe.deliver(`${service.url}/v1/providers/stripe/webhook`, deliveries)).map(({ status }) => status);
const booked = ({ id }: PaymentView) => stripe.books().filter(({ paymentId }) => paymentId === id);
const notices = (payer: Payer) => service.all<NoticeView>(payer.token, '/v1/me/notices');
const alerts = async (payer: Payer) =>
  (await notices(payer)).filter(({ kind }) => kind === 'alert').map(({ code }) => code);
const booksOf = async ({ userId }: Payer) => (await totals(service, `by=user&id=${userId}&book=sandbox`))[userId]?.[0];
const becomes = (payer: Payer, payment: PaymentView, expected: Partial<PaymentView>) =>
  eventually(async () => expect(await payer.get(payment)).toMatchObject(expected));

async function pay({ method = 'pm_card', amountMinor = 5_000, currency = 'CNY', merchantId = 'video' } = {}) {
  const payer = await stripePayer(service, method, currency);
  const proposed = await payer.pay(amountMinor, { currency, merchantId });
  return { payer, payment: proposed.status === 'rejected' ? proposed : await payer.confirm(proposed) };
}

async function deliverTwiceAndBackwards() {
  const deliveries = stripe.takeDeliveries();
  const statuses = await Promise.all([deliver(deliveries.toReversed()), deliver(deliveries)]);
  expect(new Set(statuses.flat())).toEqual(new Set([200]));
}

describe('beside a real provider', () => {
  it('rejects a user who has no method, and offers no sandbox', async () => {
    const payer = await Payer.create(service);
    expect(codesOf(await payer.pay(100))).toContain('no_payment_method');
    await expect(payer.useMethod('sandbox_ok')).rejects.toThrow('provider_not_configured');
  });

  it("marks a test key's money everywhere", async () => {
    const { payer, payment } = await pay();
    expect(payment).toMatchObject({ status: 'executed', provider: 'stripe', sandbox: true });
    expect((await payer.refund(payment, 100)).body).toMatchObject({ status: 'refunded', sandbox: true });
    expect(new Set((await notices(payer)).map(({ sandbox }) => sandbox))).toEqual(new Set([true]));
    expect(await service.all<SpendingView>(payer.token, '/v1/me/spending')).toMatchObject([{ sandboxMinor: 5_000 }]);
    expect(await booksOf(payer)).toMatchObject({ paidMinor: 5_000, refundedMinor: 100 });
    expect(await totals(service, 'by=day')).toEqual({});
    expect(service.log).toContain('stripe (SANDBOX, no real money). Users without a payment method cannot pay.');
  });

  it.each([
    [{ stripe: 'cus_1' }, 'invalid_reference'],
    [{ stripe: '4242-4242-4242-4242' }, 'card_number_refused'],
    [{ alipay: '2088abc' }, 'invalid_reference'],
    [{ strip: 'acct_1' }, 'unknown_provider'],
  ])('refuses the merchant accounts %j', async (accounts, code) => {
    const merchant = { name: 'Shop', category: 'retail', trusted: true, accounts };
    expect(await service.request(service.keys.admin, 'PUT /v1/merchants/shop', merchant)).toMatchObject({
      status: 400,
      body: { code },
    });
  });

  it('passes money on to a connected account, and owes its merchant nothing', async () => {
    const merchant = { name: 'Shop', category: 'retail', trusted: true, accounts: { stripe: 'acct_shop' } };
    await service.call(service.keys.admin, 'PUT /v1/merchants/shop', merchant);
    const { payer, payment } = await pay({ merchantId: 'shop' });
    expect(await booksOf(payer)).toMatchObject({ paidOutMinor: 5_000, owedMinor: 0 });
    await payer.refund(payment, 1_000);
    expect(stripe.account.intents.at(-1)?.transfer_data).toEqual({ destination: 'acct_shop' });
    expect(await booksOf(payer)).toMatchObject({ refundedMinor: 1_000, paidOutMinor: 4_000, owedMinor: 0 });
  });
});

describe('amounts', () => {
  it.each([
    ['USD', 49, 'amount_below_provider_minimum'],
    ['KWD', 1_001, 'amount_not_chargeable'],
    ['UGX', 5_000, 'currency_not_chargeable'],
  ])('rejects %s %d before asking the user or Stripe', async (currency, amountMinor, code) => {
    const calls = stripe.calls.length;
    const { payment } = await pay({ currency, amountMinor });
    expect([payment.status, codesOf(payment)]).toEqual(['rejected', expect.arrayContaining([code])]);
    expect(stripe.calls).toHaveLength(calls);
  });

  it.each([
    ['JPY', 500, 500],
    ['ISK', 500, 50_000],
    ['IDR', 100_000_000, 100_000_000],
    ['KWD', 1_230, 1_230],
  ])("charges %s %d as %d of Stripe's unit, and books it in ours", async (currency, amountMinor, amount) => {
    const { payer, payment } = await pay({ currency, amountMinor });
    await deliverTwiceAndBackwards();
    expect(booked(payment)).toMatchObject([{ amount }]);
    expect(await booksOf(payer)).toMatchObject({ currency, paidMinor: amountMinor });
    expect(await alerts(payer)).toEqual([]);
  });
});

describe('outcomes that are unknown at first', () => {
  it('waits out a cached 500 whose charge later succeeds', async () => {
    const carryOut = stripe.cacheServerError('charge');
    const { payer, payment } = await pay();
    expect(payment).toMatchObject({ status: 'processing', outcomeUnknown: true });
    carryOut();
    await deliverTwiceAndBackwards();
    expect(await payer.get(payment)).toMatchObject({ status: 'executed' });
    expect((await payer.eventTypes(payment)).filter((type) => type === 'Executed')).toHaveLength(1);
    expect(booked(payment)).toHaveLength(1);
  });

  it('refunds once when the reply is lost and the idempotency key expires', async () => {
    const { payer, payment } = await pay();
    stripe.break('refund', 'lose_reply');
    const { body: refund } = await payer.refund(payment, 2_000);
    expect(refund).toMatchObject({ status: 'processing', outcomeUnknown: true });
    stripe.expireKeys();
    stripe.heal();
    await becomes(payer, payment, { refundedMinor: 2_000 });
    expect(booked(payment)).toMatchObject([{ refunded: 2_000 }]);
  });

  it('treats a rate limit as unknown, and charges once when it lifts', async () => {
    stripe.break('charge', 'rate_limit');
    const { payer, payment } = await pay();
    expect(payment).toMatchObject({ status: 'processing', outcomeUnknown: true });
    stripe.heal();
    await becomes(payer, payment, { status: 'executed' });
    expect(booked(payment)).toHaveLength(1);
  });

  it('gives the user alone a link when the bank wants authentication', async () => {
    const { payer, payment } = await pay({ method: 'pm_authenticate' });
    expect(payment).toMatchObject({
      status: 'processing',
      approvalUrl: expect.any(String),
      actionUrl: expect.any(String),
    });
    expect(await service.call(service.keys.orchestrator, `GET /v1/payments/${payment.id}`)).not.toHaveProperty(
      'actionUrl',
    );
    expect((await notices(payer)).map(({ kind }) => kind)).toContain('action_needed');
    const { actionUrl } = await payer.get(payment);
    expect(actionUrl).toContain(stripe.url);
    await fetch(actionUrl!, { redirect: 'manual' });
    await deliverTwiceAndBackwards();
    expect(await payer.get(payment)).toMatchObject({ status: 'executed' });
  });
});

describe('webhooks', () => {
  it('refuses a bad signature, an altered or empty body, and a provider that is not configured', async () => {
    const event = { type: 'payment_intent.succeeded', livemode: false, data: { object: { id: 'pi_1', metadata: {} } } };
    const genuine = signStripeEvent(event);
    const reserialised = { ...genuine, body: Buffer.from(JSON.stringify(event)) };
    const empty = { ...genuine, body: Buffer.alloc(0) };
    expect(await deliver([signStripeEvent(event, 'whsec_other'), reserialised, empty, genuine])).toEqual([
      401, 401, 401, 200,
    ]);
    expect(await stripe.deliver(`${service.url}/v1/providers/alipay/webhook`, [genuine])).toMatchObject([
      { status: 404 },
    ]);
  });

  it('takes a delivery larger than other requests may be', async () => {
    expect(await deliver([signStripeEvent({ type: 'invoice.paid', padding: 'x'.repeat(200_000) })])).toEqual([200]);
  });

  it("acknowledges the host's other sales, and another deployment's payments", async () => {
    stripe.sellElsewhere(700);
    const metadata = { paymentId: `pay_${'a'.repeat(24)}_${'b'.repeat(24)}`, ledger: 'countersign' };
    const fields = {
      amount: 700,
      currency: 'usd',
      metadata,
      customer: null,
      payment_method: 'pm_1',
      transfer_data: null,
    };
    stripe.account.confirm(stripe.account.create(fields), { method: null, offSession: false, action: null });
    await deliverTwiceAndBackwards();
    await eventually(() => expect(service.log).toContain(`${metadata.paymentId}, which this ledger did not send`));
  });

  it('asks for a delivery again when it could not be recorded', async () => {
    const { payer, payment } = await pay();
    stripe.takeDeliveries();
    stripe.account.openDispute(payment.providerRef!, { inquiry: true });
    const deliveries = stripe.takeDeliveries();
    stripe.break('read', 'rate_limit');
    expect(await deliver(deliveries)).toEqual([503]);
    stripe.heal();
    expect(await deliver(deliveries)).toEqual([200]);
    expect((await payer.get(payment)).disputes).toMatchObject([{ status: 'open', fundsWithdrawn: false }]);
  });

  it('alerts once to a second charge for one payment', async () => {
    const { payer, payment } = await pay();
    const { amount, currency, metadata, customer, transfer_data } = stripe.account.get(
      stripe.account.intents,
      payment.providerRef,
    );
    const copy = stripe.account.create({
      amount,
      currency,
      metadata,
      customer,
      transfer_data,
      payment_method: 'pm_card',
    });
    stripe.account.confirm(copy, { method: null, offSession: false, action: null });
    await deliverTwiceAndBackwards();
    expect(await alerts(payer)).toEqual(['charged_twice']);
    expect(await booksOf(payer)).toMatchObject({ payments: 1 });
  });

  it('books a refund that fails after it succeeded, and lets it be made again', async () => {
    const { payer, payment } = await pay();
    const { body: refund } = await payer.refund(payment, 5_000);
    expect(await booksOf(payer)).toMatchObject({ refundedMinor: 5_000, owedMinor: 0 });
    stripe.account.failRefund(refund.providerRef!);
    await deliverTwiceAndBackwards();
    expect(await payer.call<RefundView>(`GET /v1/refunds/${refund.id}`)).toMatchObject({ status: 'failed' });
    expect(await alerts(payer)).toEqual(['late_refund_failure']);
    expect(await booksOf(payer)).toMatchObject({ refundedMinor: 0, owedMinor: 5_000 });
    expect((await payer.refund(payment, 5_000)).body.status).toBe('refunded');
  });

  it('alerts, and has nothing to book, when the refund of a plain charge fails before it has succeeded', async () => {
    const { payer, payment } = await pay({ method: 'pm_slow_refunds' });
    await payer.refund(payment, 5_000);
    stripe.account.failRefund(stripe.account.refunds.at(-1)!.id);
    await deliverTwiceAndBackwards();
    expect(await alerts(payer)).toEqual(['pending_refund_failure']);
    expect(await booksOf(payer)).toMatchObject({ refundedMinor: 0, owedMinor: 5_000 });
  });

  it("counts a dashboard refund against what is left to refund, and leaves its booking to the break's adjustment", async () => {
    const { payer, payment } = await pay();
    stripe.refundInDashboard(payment.providerRef!, 3_000);
    await deliverTwiceAndBackwards();
    expect(await payer.get(payment)).toMatchObject({ refundedMinor: 0, refundedOutsideMinor: 3_000 });
    expect((await payer.refund(payment, 2_001)).body).toMatchObject({
      code: 'refund_exceeds_payment',
      refundableMinor: 2_000,
    });
    expect(await alerts(payer)).toEqual(['refunded_outside']);
    expect(await booksOf(payer)).toMatchObject({ refundedMinor: 0, adjustedMinor: 0 });
    stripe.account.failRefund(stripe.account.refunds.at(-1)!.id);
    await deliverTwiceAndBackwards();
    expect((await payer.refund(payment, 5_000)).body.status).toBe('refunded');
  });
});

describe('disputes', () => {
  it('blocks refunds while the money is withdrawn, and allows them once the dispute is won', async () => {
    const { payer, payment } = await pay();
    const id = stripe.account.openDispute(payment.providerRef!);
    await deliverTwiceAndBackwards();
    expect((await payer.get(payment)).disputes).toMatchObject([
      { id, status: 'open', amountMinor: 5_000, fundsWithdrawn: true },
    ]);
    expect(await payer.refund(payment, 1)).toMatchObject({ status: 409, body: { code: 'payment_disputed' } });
    expect(await booksOf(payer)).toMatchObject({ disputedMinor: 5_000, feesMinor: DISPUTE_FEE, owedMinor: 0 });

    stripe.account.closeDispute(id, 'won', 500);
    await deliverTwiceAndBackwards();
    expect((await payer.eventTypes(payment)).filter((type) => type.startsWith('Dispute'))).toEqual([
      'DisputeOpened',
      'DisputeFundsWithdrawn',
      'DisputeFundsReinstated',
      'DisputeClosed',
    ]);
    expect((await notices(payer)).slice(-3)).toMatchObject([
      { kind: 'dispute_opened', amountMinor: 5_000 },
      { kind: 'alert', code: 'disputed' },
      { kind: 'dispute_closed', code: 'won' },
    ]);
    expect(await booksOf(payer)).toMatchObject({ disputedMinor: 0, feesMinor: DISPUTE_FEE - 500, owedMinor: 5_000 });
    expect((await payer.refund(payment, 5_000)).body.status).toBe('refunded');
  });

  it('refuses a refund of a payment whose dispute no webhook has told of, whoever asked for it', async () => {
    const [direct, reviewed] = [await pay(), await pay()];
    const asking = { amountMinor: 100, reason: 'Broken' };
    const { id } = await reviewed.payer.call<RefundView>(
      `POST /v1/payments/${reviewed.payment.id}/refund-requests`,
      asking,
    );
    for (const { payment } of [direct, reviewed]) stripe.account.openDispute(payment.providerRef!);
    expect((await direct.payer.refund(direct.payment, 100)).body).toMatchObject({ code: 'payment_disputed' });
    expect((await service.request(service.keys.finance, `POST /v1/refunds/${id}/approve`)).body.code).toBe(
      'payment_disputed',
    );
  });

  it('leaves all of a payment refundable when its dispute was blocked', async () => {
    const { payer, payment } = await pay();
    stripe.account.openDispute(payment.providerRef!, { prevented: 'block' });
    await deliverTwiceAndBackwards();
    expect((await payer.refund(payment, 5_000)).body.status).toBe('refunded');
  });

  it('takes a lost dispute off what can be refunded', async () => {
    const { payer, payment } = await pay();
    stripe.account.closeDispute(stripe.account.openDispute(payment.providerRef!, { amount: 4_000 }), 'lost');
    await deliverTwiceAndBackwards();
    expect((await payer.refund(payment, 1_001)).body).toMatchObject({
      code: 'refund_exceeds_payment',
      refundableMinor: 1_000,
    });
    const listed = await service.all<PaymentView>(payer.token, '/v1/me/payments');
    expect(listed).toMatchObject([{ disputes: [{ status: 'lost' }] }]);
  });
});
