import { join } from 'node:path';
import { sql } from 'kysely';
import type { CommitView } from '#oversight/trail';
import { type Database, openSqlite } from '#core/database';
import type { PaymentView, RefundView } from '#spending/payments';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { Service, times } from '../support/service.js';
import { Desk, reportOf } from './reconciliation-desk.js';

const TO_MERCHANT = { note: 'Checked', adjustment: { against: 'merchant_payable' } };

describe('an outcome that changed at the provider', () => {
  let service: Service;
  let payer: Payer;
  let desk: Desk;
  let books: Database;

  const useMethod = (method: string) =>
    service.call(service.keys.app, `PUT /v1/users/${payer.userId}/payment-method`, { provider: 'sandbox', method });
  const statusOf = async ({ id }: PaymentView) =>
    (await service.call<PaymentView>(service.keys.orchestrator, `GET /v1/payments/${id}`)).status;

  async function declined(amountMinor: number) {
    await useMethod('decline');
    const payment = await payer.pay(amountMinor);
    await useMethod('succeed');
    expect(payment.status).toBe('failed');
    return payment;
  }

  async function resolutionOf({ id }: PaymentView) {
    await desk.reconcile({ provider: 'sandbox' });
    const breaks = await desk.breaks(`paymentId=${id}`);
    expect(breaks).toMatchObject([{ kind: 'status_differs', status: 'open' }]);
    return `POST /v1/breaks/${breaks[0]!.id}/resolve`;
  }

  async function owed() {
    const route = 'GET /v1/journal/totals?by=merchant&book=sandbox';
    const { items } = await desk.call<{ items: { owedMinor: number }[] }>(route);
    return items.reduce((sum, { owedMinor }) => sum + owedMinor, 0);
  }

  beforeAll(async () => {
    service = await Service.create();
    await stockDirectory(service);
    await changePolicy(service, NO_VELOCITY_LIMIT);
    payer = await Payer.create(service);
    await payer.confirm(await payer.pay(100));
    desk = new Desk(service);
    books = openSqlite(join(service.data, 'sandbox.db'), 'synced');
  }, 60_000);
  afterAll(async () => {
    await books.close();
    await service.destroy();
  });

  it('books a failed payment that was charged as a payment, once, which can then be refunded', async () => {
    const payment = await declined(700);
    await sql`update sandbox_charges set status = 'succeeded' where payment_id = ${payment.id}`.execute(books.tables());
    const [resolve, before] = [await resolutionOf(payment), await owed()];

    for (const adjustment of [{ against: 'suspense' }, { against: 'merchant_payable', amountMinor: 1 }])
      expect((await desk.request(resolve, { note: 'No', adjustment })).body).toMatchObject({
        code: 'booked_on_payment',
      });
    expect(await statusOf(payment)).toBe('failed');
    await times(3, () => desk.call(resolve, TO_MERCHANT));

    expect([await statusOf(payment), await owed()]).toEqual(['executed', before + 700]);
    expect((await desk.reconcile({ provider: 'sandbox' })).breaks).toEqual({});
    await payer.refund(payment, 700);
    expect([await statusOf(payment), await owed()]).toEqual(['refunded', before]);
  }, 60_000);

  it('records a refund that failed on its payment, and books it once', async () => {
    const payment = await payer.pay(300);
    const refund: RefundView = (await payer.refund(payment, 300)).body;
    await sql`update sandbox_refunds set status = 'declined' where refund_id = ${refund.id}`.execute(books.tables());
    const [resolve, before] = [await resolutionOf(payment), await owed()];
    await desk.call(resolve, TO_MERCHANT);

    expect([await statusOf(payment), await owed()]).toEqual(['executed', before + 300]);
  }, 60_000);

  it('owes the merchant, and leaves the payment failed, when only a statement shows the charge', async () => {
    const payment = await declined(400);
    const line = { id: 'txn_late', at: Date.now(), amountMinor: 400, paymentId: payment.id };
    await desk.importAndReconcile(reportOf([line]), { provider: 'sandbox' });
    const [resolve, before] = [await resolutionOf(payment), await owed()];
    await desk.call(resolve, TO_MERCHANT);

    expect([await statusOf(payment), await owed()]).toEqual(['failed', before + 400]);
    const commits = await service.all<CommitView>(service.keys.auditor, '/v1/audit/trail');
    expect(commits.flatMap((commit) => commit.events)).toContainEqual(
      expect.objectContaining({ type: 'AdjustmentPosted', standsInFor: { kind: 'payment', id: payment.id } }),
    );
  }, 60_000);

  it("puts the notes on a user's breaks in their export, and erases them with the user", async () => {
    const exported = await payer.call<{ reconciliationBreaks: { id: string }[] }>('POST /v1/me/export');
    expect(exported.reconciliationBreaks).toMatchObject(Array(3).fill({ notes: [{ text: 'Checked' }] }));

    const before = await desk.reconcile({ provider: 'sandbox' });
    expect(await payer.call('POST /v1/me/erasure')).toMatchObject({ status: 'erased' });
    const after = await desk.call(`GET /v1/breaks/${exported.reconciliationBreaks[0]!.id}`);
    expect(after).toMatchObject({ notes: [{ text: null }] });
    expect((await desk.reconcile({ provider: 'sandbox' })).breaks).toEqual(before.breaks);
  }, 60_000);
});
