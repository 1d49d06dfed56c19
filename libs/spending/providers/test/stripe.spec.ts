import { stripeEnvironment } from '../src/stripe/options.js';
import { StripeProvider } from '../src/stripe/stripe-provider.js';
import type { ChargeOrder, Succeeded, TransferOrder, Unknown } from '../src/provider.js';
import { chargeOrder, DAY, Executor, MINUTE, refundOrder } from './orders.js';
import { movableTime, readAll, remoteProviderContract } from './provider-contract.js';
import { DISPUTE_FEE } from './stripe-account.js';
import { signStripeEvent, StripeDouble } from './stripe-double.js';

const ROUTE = { provider: 'stripe', account: 'acct_double_test', method: 'pm_visa', customer: 'cus_1' };
const pass = movableTime();
let double: StripeDouble, provider: StripeProvider, executor: Executor;

const configured = (changes = {}) =>
  new StripeProvider(stripeEnvironment.parse({ ...double.environment(), ...changes }));
const order = (changes: Partial<ChargeOrder> = {}) => chargeOrder(ROUTE, 'USD', changes);
const paidWith = (method: string) => order({ route: { ...ROUTE, method } });
const news = () => readAll(provider, double.takeDeliveries());
const statuses = () => double.account.intents.map(({ status }) => status);

beforeEach(async () => {
  double = await new StripeDouble().start();
  provider = configured();
  executor = new Executor(provider);
});
afterEach(() => double.stop());

remoteProviderContract(() => ({
  provider,
  double,
  order,
  decliningMethod: 'pm_declined',
  books: () => double.books(),
}));

describe('charges', () => {
  it('moves no money until it is given the id that it prepared', async () => {
    const payment = order();
    expect(await provider.charge(payment)).toEqual({ status: 'prepared', providerRef: double.account.intents[0]!.id });
    expect(double.calls.map(({ headers }) => headers['idempotency-key'])).toEqual([payment.paymentId]);
    expect(double.books()).toEqual([]);
  });

  it('confirms off session', async () => {
    await executor.paid(order());
    expect(double.calls.find(({ operation }) => operation === 'charge')!.body).toContain('off_session=true');
  });

  it('leaves harmless the second intent of an instance that wakes after the key has expired', async () => {
    const payment = order();
    const hold = double.hold('create');
    const stalled = executor.charge(payment);
    await hold.reached;
    const { providerRef } = await executor.paid(payment);
    pass(2 * DAY);
    hold.release();
    expect(await stalled).toEqual({ status: 'succeeded', providerRef });
    expect(statuses()).toEqual(['succeeded', 'requires_confirmation']);
    expect(await provider.lookUp(payment)).toMatchObject({ providerRef });
  });

  it('finds out that a charge behind a cached 500 succeeded later, without changing keys', async () => {
    const payment = order();
    const finish = double.cacheServerError('charge');
    expect(await executor.charge(payment)).toEqual({ status: 'unknown', code: 'provider_error' });
    expect(await executor.charge(payment)).toEqual({ status: 'unknown', code: 'provider_error' });
    expect(double.books()).toEqual([]);
    finish();
    expect(await news()).toMatchObject([{ paymentId: payment.paymentId, outcome: { status: 'succeeded' } }]);
    expect((await executor.charge(payment)).status).toBe('succeeded');
    expect(double.books()).toHaveLength(1);
  });

  it('cancels a charge behind a cached 500 so that it cannot succeed later', async () => {
    const payment = order();
    const finish = double.cacheServerError('charge');
    await executor.charge(payment);
    expect(await executor.cancel(payment)).toEqual({ status: 'cancelled' });
    expect(finish).toThrow('payment_intent_unexpected_state');
  });

  it('gets past a cached 500 on creation', async () => {
    const finish = double.cacheServerError('create');
    await executor.paid(order());
    finish();
    expect(statuses()).toEqual(['succeeded', 'requires_confirmation']);
  });

  it('cancels the intent that a stalled instance is about to get', async () => {
    const payment = order();
    const hold = double.hold('create');
    const stalled = executor.charge(payment);
    await hold.reached;
    expect(await executor.cancel(payment)).toEqual({ status: 'cancelled' });
    hold.release();
    expect(await stalled).toEqual({ status: 'cancelled' });
    expect(statuses()).toEqual(['canceled']);
  });

  it.each([
    ['pm_insufficient', 'insufficient_funds'],
    ['pm_stolen', 'card_declined'],
    ['pm_missing', 'resource_missing'],
  ])('fails %s as %s, each time it is asked', async (method, code) => {
    const payment = paidWith(method);
    expect(await executor.charge(payment)).toEqual({ status: 'failed', code });
    expect(await executor.charge(payment)).toEqual({ status: 'failed', code });
  });

  it('calls a decline a failure only once the intent is cancelled', async () => {
    const payment = paidWith('pm_declined');
    double.break('cancel', 'server_error');
    expect((await executor.charge(payment)).status).toBe('unknown');
    double.heal();
    expect((await executor.charge(payment)).status).toBe('failed');
    expect([statuses(), double.account.charges.length]).toEqual([['canceled'], 1]);
  });

  it('fails a payment whose method was removed after it was prepared', async () => {
    double.account.detached.add(ROUTE.method);
    expect(await executor.charge(order())).toEqual({ status: 'failed', code: 'invalid_request' });
    expect(statuses()).toEqual(['canceled']);
  });

  it('lets a bank debit that is processing run its course, although Stripe would cancel it', async () => {
    const payment = paidWith('pm_processing');
    expect(await executor.charge(payment)).toMatchObject({ status: 'unknown', code: 'processing' });
    expect(await executor.cancel(payment)).toMatchObject({ status: 'unknown', code: 'processing' });
    double.account.settle(double.account.intents[0]!.id);
    expect((await executor.cancel(payment)).status).toBe('succeeded');
  });

  it('fails a bank debit that bounces days later, with the reason of the bank', async () => {
    const payment = paidWith('pm_processing');
    await executor.charge(payment);
    pass(4 * DAY);
    double.account.bounce(double.account.intents[0]!.id);
    expect(await executor.cancel(payment)).toEqual({ status: 'failed', code: 'insufficient_funds' });
    expect(statuses()).toEqual(['canceled']);
  });

  it.each([
    ['acct_shop', null],
    ['acct_recipient', null],
    ['acct_abroad', 'acct_abroad'],
  ])('charges for %s on behalf of %s, with one intent however often it is prepared', async (destination, behalf) => {
    const payment = order({ route: { ...ROUTE, destination } });
    await provider.charge(payment);
    await executor.paid(payment);
    expect(double.account.intents).toMatchObject([{ on_behalf_of: behalf, transfer_data: { destination } }]);
  });

  it('takes a refused key, a changed order and a timeout as unknown', async () => {
    const payment = order();
    await provider.charge(payment);
    const refused = await configured({ STRIPE_SECRET_KEY: 'sk_test_revoked' }).charge(payment);
    expect(refused).toEqual({ status: 'unknown', code: 'credentials_refused' });
    expect(await provider.charge({ ...payment, amountMinor: 99 })).toEqual({
      status: 'unknown',
      code: 'order_mismatch',
    });
    double.hold('create');
    const timedOut = await configured({ STRIPE_TIMEOUT_MS: '100' }).charge(payment);
    expect(timedOut).toEqual({ status: 'unknown', code: 'provider_unreachable' });
  });

  it('finds the intent that release 0.1.0 began without the purchase', async () => {
    const payment = order();
    const begun = await provider.charge({ ...payment, merchantId: undefined as never });
    expect(await provider.charge({ ...payment, reference: 'order-1' })).toEqual(begun);
  });

  it("pays a merchant's connected account, and takes a refund back from it", async () => {
    const charge = await executor.paid(order({ route: { ...ROUTE, destination: 'acct_shop' } }));
    await provider.refund(refundOrder(charge, 500));
    expect(double.account.intents[0]!.transfer_data).toEqual({ destination: 'acct_shop' });
    expect(double.account.refunds[0]!.transfer_reversal).toMatch(/^trr_/);
  });
});

describe('authentication', () => {
  async function challenged() {
    const payment = paidWith('pm_authenticate');
    const outcome = (await executor.charge(payment)) as Unknown;
    expect(outcome).toMatchObject({ status: 'unknown', code: 'authentication_required' });
    expect(await executor.charge(payment)).toEqual(outcome);
    return { payment, visit: (query = '') => fetch(outcome.actionUrl! + query, { redirect: 'manual' }) };
  }

  it('gives a link at which the user finishes, and no earlier event says otherwise', async () => {
    const { payment, visit } = await challenged();
    expect((await visit()).headers.get('location')).toBe(double.environment().STRIPE_RETURN_URL);
    expect(await news()).toMatchObject(Array(2).fill({ outcome: { status: 'succeeded' } }));
    expect((await executor.charge(payment)).status).toBe('succeeded');
    expect(double.books()).toHaveLength(1);
  });

  it('fails when the user does', async () => {
    const { payment, visit } = await challenged();
    await visit('?fail');
    expect(await executor.charge(payment)).toEqual({ status: 'failed', code: 'payment_intent_authentication_failure' });
    expect(statuses()).toEqual(['canceled']);
  });

  it('kills the link on cancellation', async () => {
    const { payment, visit } = await challenged();
    expect(await executor.cancel(payment)).toEqual({ status: 'cancelled' });
    expect((await visit()).status).toBe(400);
    expect(double.books()).toEqual([]);
  });
});

describe('currency units', () => {
  it.each([
    ['USD', 50, 50],
    ['JPY', 500, 500],
    ['ISK', 500, 50_000],
    ['MGA', 500_000, 5000],
    ['HUF', 17_550, 17_550],
    ['TWD', 80_045, 80_045],
    ['KWD', 5120, 5120],
    ['IDR', 100_000_000, 100_000_000],
    ['VND', 250_000_000, 250_000_000],
    ['ISK', 1_000_000, 100_000_000],
    ['COP', 9_999_999_999, 9_999_999_999],
  ])('sends %s %d as %d, and reads it back', async (currency, amountMinor, units) => {
    const charge = await executor.paid(order({ currency, amountMinor }));
    await provider.refund(refundOrder(charge, amountMinor));
    expect(double.books()).toMatchObject([{ amount: units, refunded: units }]);
    expect(await news()).toMatchObject(Array(2).fill({ currency, amountMinor }));
  });

  it.each([
    ['USD', 49, 'amount_too_small'],
    ['GBP', 29, 'amount_too_small'],
    ['IDR', 1_000_000_000_000, 'amount_too_large'],
    ['COP', 10_000_000_000, 'amount_too_large'],
    ['INR', 1_000_000_000, 'amount_too_large'],
    ['ISK', 10_000_000_000, 'amount_too_large'],
    ['MGA', 500_050, 'amount_not_representable'],
    ['KWD', 5124, 'amount_not_representable'],
    ['IQD', 5000, 'currency_not_supported'],
    ['ZZZ', 5000, 'currency_not_supported'],
  ])('refuses %s %d as %s', (currency, amountMinor, code) => {
    expect(provider.checkAmount({ currency, amountMinor })).toEqual({ status: 'failed', code });
  });

  it('never rounds a refund', async () => {
    const charge = await executor.paid(order({ currency: 'KWD', amountMinor: 5120 }));
    expect(await provider.refund(refundOrder(charge, 15))).toEqual({
      status: 'failed',
      code: 'amount_not_representable',
    });
  });
});

describe('refunds', () => {
  it('finds a refund that was made behind a cached 500', async () => {
    const refund = refundOrder(await executor.paid(order()), 500);
    const finish = double.cacheServerError('refund');
    expect((await provider.refund(refund)).status).toBe('unknown');
    expect((await provider.refund(refund)).status).toBe('unknown');
    finish();
    expect((await provider.refund(refund)).status).toBe('succeeded');
    expect(double.account.refunds).toHaveLength(1);
  });

  it('finds a refund on a later page once its key has expired, even without a reference to the charge', async () => {
    const payment = order();
    const { providerRef } = await executor.paid(payment);
    const refund = refundOrder(payment, 500);
    const first = await provider.refund(refund);
    for (let count = 0; count < 120; count++) double.refundInDashboard(providerRef, 1);
    double.expireKeys();
    expect(await provider.refund(refund)).toEqual(first);
    expect(double.books()).toMatchObject([{ refunded: 620 }]);
  });

  it('does not act on a look that a stall has made older than the key', async () => {
    const refund = refundOrder(await executor.paid(order()), 500);
    const hold = double.hold('read', 'reply');
    const stalled = provider.refund(refund);
    await hold.reached;
    await provider.refund(refund);
    pass(2 * DAY);
    hold.release();
    expect(await stalled).toEqual({ status: 'unknown', code: 'stalled' });
    expect(double.account.refunds).toHaveLength(1);
  });

  it('does not take "already refunded" for a failure of the refund that did it', async () => {
    const refund = refundOrder(await executor.paid(order()), 1990);
    const hold = double.hold('refund');
    const stalled = provider.refund(refund);
    await hold.reached;
    const outcome = await provider.refund(refund);
    double.expireKeys();
    hold.release();
    expect(await stalled).toEqual(outcome);
  });

  it('waits for a pending refund', async () => {
    const refund = refundOrder(await executor.paid(paidWith('pm_slow_refunds')), 500);
    const { status, providerRef } = (await provider.refund(refund)) as Unknown;
    expect(status).toBe('unknown');
    double.account.settleRefund(providerRef!);
    expect(await provider.refund({ ...refund, providerRef })).toEqual({ status: 'succeeded', providerRef });
  });

  it('tells of a refund that fails weeks later, whichever event arrives last, and does not make it again', async () => {
    const charge = await executor.paid(order());
    double.takeDeliveries();
    const refund = refundOrder(charge, 500);
    expect((await provider.refund(refund)).status).toBe('succeeded');
    pass(25 * DAY);
    double.account.failRefund(double.account.refunds[0]!.id);
    const outcome = { status: 'failed', code: 'expired_or_canceled_card', providerRef: double.account.refunds[0]!.id };
    expect(await news()).toMatchObject(Array(2).fill({ kind: 'refund', refundId: refund.refundId, outcome }));
    expect(await provider.refund(refund)).toEqual(outcome);
    expect(double.books()).toMatchObject([{ refunded: 0 }]);
  });
});

describe('transfers', () => {
  async function transferOrder(reverses?: TransferOrder['reverses']): Promise<TransferOrder> {
    const charge = await executor.paid(order({ route: { ...ROUTE, destination: 'acct_shop' } }));
    return { transferId: `${charge.paymentId}:transfer:1`, amountMinor: 500, reverses, charge };
  }
  const DIRECTIONS = [
    [undefined, 2490],
    ['original', 1490],
  ] as const;

  it.each(DIRECTIONS)(
    'reversing %s, moves money once through races, a lost reply and an expired key',
    async (reverses, left) => {
      const transfer = await transferOrder(reverses);
      double.break('transfer', 'lose_reply');
      const racing = await Promise.all([provider.transfer(transfer), provider.transfer(transfer)]);
      expect(racing.map(({ status }) => status)).toContain('unknown');
      double.heal();
      double.expireKeys();
      expect((await provider.transfer(transfer)).status).toBe('succeeded');
      expect(double.account.balanceOf('acct_shop')).toBe(left);
    },
  );

  it.each(DIRECTIONS)('reversing %s, finds what was done behind a cached 500', async (reverses, left) => {
    const transfer = await transferOrder(reverses);
    const finish = double.cacheServerError('transfer');
    expect((await provider.transfer(transfer)).status).toBe('unknown');
    finish();
    expect((await provider.transfer(transfer)).status).toBe('succeeded');
    expect(double.account.balanceOf('acct_shop')).toBe(left);
  });

  it("moves the same share of a converted charge, in the transfer's currency", async () => {
    double.account.euroRate = 0.9;
    const transfer = await transferOrder();
    const { providerRef } = (await provider.transfer(transfer)) as Succeeded;
    expect(double.account.transfers[1]).toMatchObject({ amount: 450, currency: 'eur' });
    await provider.transfer({ ...transfer, transferId: 'second', reverses: providerRef });
    expect(double.account.transfers.map(({ amount_reversed }) => amount_reversed)).toEqual([0, 450]);
  });

  it('reports the amount that was moved under its id, which a restore may have lost, and moves no more', async () => {
    const transfer = await transferOrder();
    await provider.transfer(transfer);
    double.expireKeys();
    expect(await provider.transfer({ ...transfer, amountMinor: 600 })).toMatchObject({
      status: 'succeeded',
      amountMinor: 500,
    });
    expect(double.account.balanceOf('acct_shop')).toBe(2490);
  });

  it('lists which refunds left the transfer alone', async () => {
    const { charge } = await transferOrder();
    await provider.refund(refundOrder(charge, 100));
    await provider.refund({ ...refundOrder(charge, 200), keepsTransfer: true });
    const { items } = await provider.list({ kind: 'refund', from: 0, to: Date.now() + MINUTE });
    expect(items.map(({ keepsTransfer }) => keepsTransfer)).toEqual([true, undefined]);
    expect(double.account.balanceOf('acct_shop')).toBe(1890);
  });
});

describe('disputes', () => {
  async function disputed(options = {}, payment = order()) {
    const charge = await executor.paid(payment);
    double.takeDeliveries();
    return { charge, disputeId: double.account.openDispute(charge.providerRef, options) };
  }
  const lastNews = () => readAll(provider, double.takeDeliveries().slice(-1));

  it('repeats every step so far, under the same ids, whichever event arrives', async () => {
    const { charge, disputeId } = await disputed({ amount: 1200 });
    const early = double.takeDeliveries();
    const opening = await readAll(provider, early.slice(0, 1));
    expect(await provider.refund(refundOrder(charge, 100))).toEqual({ status: 'failed', code: 'charge_disputed' });
    double.account.closeDispute(disputeId, 'won', 500);
    const steps = await readAll(provider, early.slice(0, 1));
    const about = { kind: 'dispute', paymentId: charge.paymentId, disputeId, amountMinor: 1200, currency: 'USD' };
    expect(steps).toMatchObject([
      { ...about, step: 'opened', feeMinor: 0 },
      { ...about, step: 'funds_withdrawn', feeMinor: DISPUTE_FEE },
      { ...about, step: 'funds_reinstated', feeMinor: 500 },
      { ...about, step: 'closed', feeMinor: 0, result: 'won' },
    ]);
    expect(steps.slice(0, 2)).toEqual(opening);
    expect(await news()).toEqual([...steps, ...steps]);
  });

  it('converts the amount and the fee of a lost dispute from Stripe units', async () => {
    const { disputeId } = await disputed({}, order({ currency: 'ISK', amountMinor: 900 }));
    double.account.closeDispute(disputeId, 'lost');
    expect(await lastNews()).toMatchObject([{}, { amountMinor: 900, feeMinor: 15 }, { result: 'lost' }]);
  });

  it('moves no money for an inquiry', async () => {
    double.account.closeDispute((await disputed({ inquiry: true })).disputeId, 'warning_closed');
    expect(await lastNews()).toMatchObject([{ step: 'opened' }, { step: 'closed', result: 'dropped' }]);
  });

  it.each([
    ['block', [{ step: 'opened' }, { result: 'dropped' }]],
    ['resolution', [{ step: 'opened' }, { step: 'funds_withdrawn' }, { result: 'prevented' }]],
  ])('tells whether a prevented dispute, of the type %s, gave the user their money', async (prevented, steps) => {
    await disputed({ prevented });
    expect(await lastNews()).toMatchObject(steps);
  });

  it('tells unasked by webhook of our disputes, on every page, and of refunds that failed', async () => {
    const refund = refundOrder(await executor.paid(order()), 500);
    await provider.refund(refund);
    double.account.failRefund(double.account.refunds[0]!.id);
    const { charge } = await disputed();
    const steps = await lastNews();
    for (let count = 0; count < 120; count++) double.account.openDispute(double.sellElsewhere(700));
    const polled = [];
    for await (const item of provider.pollNews()) polled.push(item);
    expect(polled).toMatchObject([...steps, { refundId: refund.refundId, outcome: { status: 'failed' } }]);
    expect(await provider.disputesOf(charge)).toEqual(steps);
  });

  it("ignores a dispute over the host's own sale", async () => {
    double.account.openDispute(double.sellElsewhere(5000));
    expect(await news()).toEqual([]);
  });
});

describe('webhooks', () => {
  async function event() {
    await executor.paid(order());
    return JSON.parse(double.takeDeliveries().at(-1)!.body.toString()) as object;
  }

  it('accepts either secret while one is being rolled, and no other', async () => {
    const paid = await event();
    const rolling = configured({ STRIPE_WEBHOOK_SECRET: 'whsec_old, whsec_new' });
    expect(
      await readAll(rolling, [signStripeEvent(paid, 'whsec_old'), signStripeEvent(paid, 'whsec_new')]),
    ).toHaveLength(2);
    await expect(readAll(rolling, [signStripeEvent(paid)])).rejects.toMatchObject({ kind: 'unauthenticated' });
  });

  it('refuses an old signature', async () => {
    const delivery = signStripeEvent(await event());
    pass(6 * MINUTE);
    await expect(readAll(provider, [delivery])).rejects.toMatchObject({ kind: 'unauthenticated' });
  });

  it.each([{ account: 'acct_shop' }, { livemode: true }])('ignores an event with %j', async (elsewhere) => {
    expect(await readAll(provider, [signStripeEvent({ ...(await event()), ...elsewhere })])).toEqual([]);
  });
});

describe('listing', () => {
  it('pages through a range, from a cursor that another instance saved, while sales go on', async () => {
    // Stopped first, or a millisecond could go by between reading the time and moving it to a whole second.
    pass(0);
    pass(1000 - (Date.now() % 1000));
    double.sellElsewhere(1);
    pass(1000);
    const from = Date.now();
    const ours = await executor.paid(order());
    await executor.charge(paidWith('pm_declined'));
    const others = Array.from({ length: 150 }, () => double.sellElsewhere(700));
    pass(1000);
    const range = { kind: 'charge', from, to: Date.now() } as const;
    double.sellElsewhere(2);

    const first = await provider.list(range);
    double.sellElsewhere(3);
    const second = await configured().list({ ...range, cursor: first.nextCursor });
    const items = [...first.items, ...second.items].reverse();
    expect(second.nextCursor).toBeUndefined();
    expect(items.map(({ providerRef }) => providerRef)).toEqual([ours.providerRef, ...others]);
    expect(items.filter(({ paymentId }) => paymentId !== undefined)).toMatchObject([
      { paymentId: ours.paymentId, amountMinor: 1990, currency: 'USD', createdAt: from },
    ]);
    expect(double.statement(range.from, range.to)).toContain(`19.90,0.88,19.02,charge,${items[0]!.statementRef}`);
  });

  it("tells our refunds, dashboard refunds of our payments and the host's refunds apart", async () => {
    const charge = await executor.paid(order());
    const refund = refundOrder(charge, 500);
    await provider.refund(refund);
    double.refundInDashboard(charge.providerRef, 300);
    double.refundInDashboard(double.sellElsewhere(5000, 'usdc'), 100);
    const { items } = await provider.list({ kind: 'refund', from: 0, to: Date.now() + MINUTE });
    expect(items.map(({ paymentId, refundId, amountMinor }) => [paymentId, refundId, amountMinor])).toEqual([
      [undefined, undefined, 100],
      [charge.paymentId, undefined, 300],
      [charge.paymentId, refund.refundId, 500],
    ]);
  });
});

describe('settings', () => {
  it.each([
    ['sk_test_1', true, 'acct_double_test'],
    ['rk_test_1', true, 'acct_double_test'],
    ['sk_live_1', false, 'acct_double'],
  ])('with %s, sandbox is %s', (key, sandbox, account) => {
    expect(configured({ STRIPE_SECRET_KEY: key, STRIPE_TIMEOUT_MS: '' })).toMatchObject({ sandbox, account });
  });

  it.each([
    ['STRIPE_SECRET_KEY', 'pk_live_1'],
    ['STRIPE_WEBHOOK_SECRET', ''],
    ['STRIPE_RETURN_URL', undefined],
    ['STRIPE_BASE_URL', 'http://stripe.invalid'],
    ['STRIPE_BASE_URL', 'https://stripe.invalid/v1'],
    ['STRIPE_BASE_URL', 'stripe'],
  ])('names %s when it is %s', (name, value) => {
    const { error } = stripeEnvironment.safeParse({ ...double.environment(), [name]: value });
    expect(error?.issues.map(({ path }) => path[0])).toEqual([name]);
  });
});
