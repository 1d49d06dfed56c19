import { MINUTE, refundOrder } from './orders.js';
import { readAll } from './provider-contract.js';
import { DISPUTE_FEE } from './stripe-account.js';
import { signStripeEvent } from './stripe-double.js';
import { configured, double, executor, news, order, pass, provider } from './stripe-fixture.js';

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
