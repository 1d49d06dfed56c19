import type { Unknown } from '../src/provider.js';
import { DAY, refundOrder } from './orders.js';
import {
  configured,
  double,
  executor,
  news,
  order,
  paidWith,
  pass,
  provider,
  ROUTE,
  statuses,
} from './stripe-fixture.js';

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
