import { MINUTE, refundOrder } from './orders.js';
import { configured, double, executor, order, paidWith, pass, provider } from './stripe-fixture.js';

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
