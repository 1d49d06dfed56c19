import type { Succeeded, TransferOrder, Unknown } from '../src/provider.js';
import { DAY, MINUTE, refundOrder } from './orders.js';
import { double, executor, news, order, paidWith, pass, provider, ROUTE } from './stripe-fixture.js';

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
