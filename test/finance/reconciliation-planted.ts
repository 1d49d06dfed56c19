import { join } from 'node:path';
import { sql } from 'kysely';
import { type Database, openPostgres, openSqlite } from '#core/database';
import type { BreakView } from '#books/reconciliation';
import type { PaymentView } from '#spending/payments';
import { HOUR_MS } from '#core/time';
import { shiftedBy } from '../support/movable-clock.js';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { Service, times } from '../support/service.js';
import { described, Desk, FEE_MINOR, type Line, reportOf, restartShifted } from './reconciliation-desk.js';

// All on one day, so that no scheduled run or bill falls due.
const DAY = Date.UTC(2026, 2, 10);
const hour = (hours: number) => DAY + hours * HOUR_MS;
const period = (from: number, to: number) => ({
  provider: 'sandbox',
  from: new Date(hour(from)).toISOString(),
  to: new Date(hour(to)).toISOString(),
});
const PAYERS = 50;
const STRANGER = `pay_${'a'.repeat(24)}_${'b'.repeat(24)}`;

const lineOf = ({ id, amountMinor, createdAt }: PaymentView): Line => {
  return { id: `txn_${id}`, at: Date.parse(createdAt), amountMinor, source: id, intent: id, paymentId: id };
};

/** Real payments through the built service, and then faults put into the provider's books and its statement. */
export function plantedBreaks(count: number, environment: () => Promise<Record<string, string>>) {
  let service: Service;
  let desk: Desk;
  let books: Database;
  const lines = new Map<string, Line>();
  const expected: string[] = [];
  const untouched: PaymentView[] = [];
  let straddler: PaymentView;
  let unanswered: PaymentView;
  let dashboard: PaymentView;
  let forgotten: Line;

  const expectBreak = (kind: string, subject: string, { id }: { id: string }, differenceMinor: number) =>
    expected.push(`${kind} ${subject} ${id} ${differenceMinor}`);
  const change = (key: string, changes: Partial<Line>) => lines.set(key, { ...lines.get(key)!, ...changes });
  const atProvider = (statement: ReturnType<typeof sql>) => statement.execute(books.tables());

  async function pay() {
    await stockDirectory(service);
    const plenty = 1e9;
    await changePolicy(service, NO_VELOCITY_LIMIT, {
      autoDailyMinor: plenty,
      dailyMinor: plenty,
      monthlyMinor: plenty,
    });
    await times(PAYERS, async () => {
      const payer = await Payer.create(service, { timeZone: 'UTC' });
      untouched.push(await payer.confirm(await payer.pay(100)));
      for (let index = 1; index < count / PAYERS; index++) untouched.push(await payer.pay(200 + index));
    });
    expect(untouched.filter(({ status }) => status === 'executed')).toHaveLength(count);
    for (const payment of untouched) lines.set(payment.id, lineOf(payment));
  }

  async function payWith(method: string) {
    const payer = await Payer.create(service);
    await payer.useMethod(method);
    return payer.confirm(await payer.pay(700));
  }

  async function refunded() {
    const payment = untouched.pop()!;
    const { id } = await desk.call<{ id: string }>(`POST /v1/payments/${payment.id}/refunds`, {
      amountMinor: 50,
      reason: '',
    });
    lines.set(id, {
      ...lineOf(payment),
      id: `txn_${id}`,
      amountMinor: -50,
      category: 'refund',
      source: id,
      refundId: id,
    });
    return { payment, id };
  }

  async function plantInPayments() {
    const plant = async (
      kind: string,
      sabotage: (payment: PaymentView) => unknown,
      difference: (minor: number) => number,
    ) => {
      const payment = untouched.pop()!;
      await sabotage(payment);
      expectBreak(kind, 'payment', payment, difference(payment.amountMinor));
    };
    const lose = ({ id }: PaymentView) => atProvider(sql`delete from sandbox_charges where payment_id = ${id}`);
    const alter = (id: string, column: string, value: unknown) =>
      atProvider(sql`update sandbox_charges set ${sql.ref(column)} = ${value} where payment_id = ${id}`);
    const twice = ({ id }: PaymentView, changes: Partial<Line>) =>
      lines.set(`${id}+`, { ...lines.get(id)!, id: `txn2_${id}`, ...changes });

    forgotten = lineOf(untouched.at(-1)!);
    await plant(
      'missing_in_statement',
      ({ id }) => lines.delete(id),
      (minor) => -minor,
    );
    await plant('missing_at_provider', lose, () => 0);
    await plant(
      'missing_at_provider',
      (payment) => lines.delete(payment.id) && lose(payment),
      (minor) => -minor,
    );
    await plant(
      'duplicate',
      (payment) => twice(payment, {}),
      (minor) => minor,
    );
    await plant(
      'duplicate',
      (payment) => twice(payment, { intent: 'second', source: 'second' }),
      (minor) => minor,
    );
    await plant(
      'amount_differs',
      ({ id, amountMinor }) => change(id, { amountMinor: amountMinor + 1 }),
      () => 1,
    );
    await plant(
      'amount_differs',
      ({ id, amountMinor }) => alter(id, 'amount_minor', amountMinor - 3),
      () => -3,
    );
    await plant(
      'currency_differs',
      ({ id }) => change(id, { currency: 'usd' }),
      () => 0,
    );
    await plant(
      'currency_differs',
      ({ id }) => alter(id, 'currency', 'HKD'),
      () => 0,
    );
    await plant(
      'status_differs',
      ({ id }) => alter(id, 'status', 'declined'),
      (minor) => -minor,
    );
    const failure = (minor: number) => ({ category: 'charge_failure', amountMinor: -minor });
    await plant(
      'status_differs',
      (payment) => twice(payment, failure(payment.amountMinor)),
      (minor) => -minor,
    );

    const declined = await payWith('decline');
    await alter(declined.id, 'status', 'succeeded');
    expectBreak('status_differs', 'payment', declined, 700);
    lines.set(STRANGER, { id: 'txn_stranger', at: hour(9), amountMinor: 333, paymentId: STRANGER });
    expectBreak('missing_in_ledger', 'payment', { id: STRANGER }, 333);
  }

  async function plantInRefunds() {
    const [absent, lost, larger, failed, doubled] = await times(5, refunded);
    lines.delete(absent!.id);
    expectBreak('missing_in_statement', 'refund', absent!.payment, 50);
    await atProvider(sql`delete from sandbox_refunds where refund_id = ${lost!.id}`);
    expectBreak('missing_at_provider', 'refund', lost!.payment, 0);
    change(larger!.id, { amountMinor: -60 });
    expectBreak('amount_differs', 'refund', larger!.payment, -10);
    await atProvider(sql`update sandbox_refunds set status = 'declined' where refund_id = ${failed!.id}`);
    expectBreak('status_differs', 'refund', failed!.payment, 50);
    lines.set('doubled', { ...lines.get(doubled!.id)!, id: 'txn_doubled', source: 're_doubled' });
    expectBreak('duplicate', 'refund', doubled!.payment, -50);
    dashboard = untouched.pop()!;
    lines.set('dashboard', {
      ...lineOf(dashboard),
      id: 'txn_dash',
      amountMinor: -40,
      category: 'refund',
      source: 're_dash',
    });
    expectBreak('missing_in_ledger', 'refund', dashboard, -40);
  }

  /** Each of these could be mistaken for a break. */
  async function plantDecoys() {
    await times(3, refunded);
    await payWith('decline');
    for (const { id } of untouched.slice(0, 20)) change(id, { paymentId: undefined });
    for (let index = 0; index < 25; index++)
      lines.set(`sale${index}`, {
        id: `txn_sale${index}`,
        at: hour(9),
        amountMinor: 1_000,
        intent: `pi_${index}`,
        paymentId: `order-${index}`,
      });
    lines.set('payout', { id: 'txn_payout', at: hour(10), amountMinor: -5_000, category: 'payout' });
    await restartShifted(service, hour(11.9) - Date.now());
    straddler = await payWith('succeed');
    await restartShifted(service, hour(20) - Date.now());
    unanswered = await payWith('charge_never_answers');
  }

  beforeAll(async () => {
    const env = await environment();
    service = await Service.create({ env: { ...env, ...shiftedBy(hour(9) - Date.now()) } });
    desk = new Desk(service);
    books = env.DATABASE_URL
      ? openPostgres(env.DATABASE_URL, 'synced')
      : openSqlite(join(service.data, 'sandbox.db'), 'synced');
    await pay();
    await plantInPayments();
    await plantInRefunds();
    await plantDecoys();
  }, 600_000);
  afterAll(async () => {
    await books.close();
    await service.destroy();
  });

  it(`finds exactly the planted breaks among ${count} payments, when three imports of them race`, async () => {
    const all = [...lines.values()];
    const [first, again, part] = await Promise.all([
      desk.upload(reportOf(all), period(0, 12)),
      desk.upload(reportOf(all), period(0, 12)),
      desk.upload(reportOf(all.slice(-count / 2)), { provider: 'sandbox' }),
    ]);
    expect(again.body.id).toBe(first.body.id);
    expect(first.body.newRows! + part.body.newRows!).toBe(all.length);
    const report = await desk.report(first.body.reconciliationId);
    const other = await desk.report(part.body.reconciliationId);

    expect(described(await desk.breaks('status=open&limit=7'))).toEqual(expected.sort());
    expect(report.matched.map(({ subject, count }) => [subject, count])).toEqual([
      ['payment', count - 11],
      ['refund', 3],
    ]);
    expect(report.inTransit).toEqual([{ subject: 'payment', currency: 'CNY', count: 1, amountMinor: 700 }]);
    expect(report.otherSales.statement).toEqual([
      { subject: 'payment', currency: 'CNY', count: 25, amountMinor: 25_000 },
    ]);
    expect(report.settled + other.settled).toBe(1);
    expect(await desk.call(`GET /v1/payments/${unanswered.id}`)).toMatchObject({ status: 'executed' });
    expect(await desk.posted('feeMinor')).toBe(all.length * FEE_MINOR);
  }, 120_000);

  it('clears what was in transit, and a break whose row comes late, with the next statement', async () => {
    const late = [{ ...lineOf(straddler), at: hour(12.01) }, forgotten];
    await desk.importAndReconcile(reportOf(late), period(12, 18));
    const { inTransit } = await desk.reconcile(period(0, 18));

    expect(inTransit).toEqual([]);
    expect(await desk.breaks('status=cleared')).toMatchObject([
      { kind: 'missing_in_statement', paymentId: forgotten.paymentId },
    ]);
    expect(await desk.breaks()).toHaveLength(expected.length - 1);
    expect(await desk.posted('count')).toBe(lines.size + 2);
  }, 120_000);

  it('books a dashboard refund once, and no longer lets that money be refunded', async () => {
    const [{ id }] = (await desk.breaks(`paymentId=${dashboard.id}`)) as [BreakView];
    await desk.call(`POST /v1/breaks/${id}/notes`, { note: '问了客服' });
    const resolution = { note: 'Support refunded it', adjustment: { against: 'merchant_payable' } };
    await times(3, () => desk.call(`POST /v1/breaks/${id}/resolve`, resolution));

    expect(await desk.call(`GET /v1/breaks/${id}`)).toMatchObject({
      status: 'resolved',
      ageDays: 0,
      resolvedBy: { role: 'finance' },
      notes: [{ text: '问了客服' }, { text: 'Support refunded it' }],
    });
    const events = await desk.events<{ type: string }>(`finance-breaks-${id[4]}`);
    expect(events.filter(({ type }) => type === 'AdjustmentPosted')).toMatchObject([
      { amountMinor: -40, concerns: dashboard.id },
    ]);
    expect(JSON.stringify(events)).not.toContain('Support');
    const refund = await desk.request(`POST /v1/payments/${dashboard.id}/refunds`, {
      amountMinor: dashboard.amountMinor,
      reason: '',
    });
    expect(refund.body).toMatchObject({ code: 'refund_exceeds_payment', refundableMinor: dashboard.amountMinor - 40 });
    expect((await desk.request(`POST /v1/breaks/${id}/resolve`, { note: 'No adjustment after all' })).body.code).toBe(
      'break_not_open',
    );
  });

  it('resolves in bulk, and neither a rebuild nor another run brings a break back or loses a row', async () => {
    const ids = (await desk.breaks()).map(({ id }) => id);
    const bulk = await desk.call<{ resolved: string[] }>('POST /v1/breaks/resolve', {
      ids: [...ids, 'brk_none'],
      note: 'Known',
    });
    expect(bulk).toMatchObject({ refused: [{ id: 'brk_none', code: 'break_not_found' }] });
    expect(bulk.resolved.sort()).toEqual(ids.sort());
    const before = await desk.breaks('');

    await service.stop();
    expect((await service.cli('projections', 'rebuild', 'reconciliation')).code).toBe(0);
    const { from, to } = period(0, 18);
    const { stdout, stderr } = await service.cli('reconcile', 'sandbox', '--from', from, '--to', to);
    expect(stdout + stderr).toContain(`Matched: ${count - 9} payments`);
    await service.start();
    expect(await desk.breaks('')).toEqual(before);
  }, 120_000);
}
