import type { PaymentView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { described, Desk, reportLine, restartShifted, STRIPE_HEADER } from '../finance/reconciliation-desk.js';
import { stockDirectory } from '../support/payer.js';
import { Service } from '../support/service.js';
import { stripePayer } from './payers.js';

const stripe = new StripeDouble();
const start = Date.now();
const day = (days: number) => toIso(start + days * DAY_MS);
let service: Service, desk: Desk;
let early: PaymentView, slow: PaymentView;

beforeAll(async () => {
  await stripe.start();
  service = await Service.create({ env: stripe.environment() });
  await stockDirectory(service);
  const payer = await stripePayer(service);
  early = await payer.confirm(await payer.pay(5_000));
  slow = await payer.pay(700);
  await restartShifted(service, 10 * DAY_MS);
  desk = new Desk(service);
});
afterAll(() => Promise.all([service.destroy(), stripe.stop()]));

/** It lists `early` but not `slow`, between two sales of the host's that are days before and after both. */
function report(payoutDays: number[]) {
  const lines = [
    { id: 'txn_1', at: start - 2 * DAY_MS, amountMinor: 100 },
    {
      id: 'txn_2',
      at: Date.parse(early.createdAt),
      amountMinor: 5_000,
      intent: early.providerRef,
      paymentId: early.id,
    },
    { id: 'txn_3', at: start + 2 * DAY_MS, amountMinor: 100 },
  ].map((line, index) => `${reportLine(line)},po_${payoutDays[index]!},${day(payoutDays[index]!)}`);
  return [`${STRIPE_HEADER},automatic_payout_id,automatic_payout_effective_at`, ...lines, ''].join('\n');
}

it.each([
  ['no dates', {}],
  ['dates that span the payments', { from: day(-3), to: day(5) }],
  ['dates after all of its rows', { from: day(3), to: day(5) }],
])('matches a payout report with %s, and misses nothing that a later payout will have', async (_, dates) => {
  const { statement, report: found } = await desk.importAndReconcile(report([4, 4, 4]), dates);
  expect(found).toMatchObject({ matched: [{ amountMinor: 5_000 }], inTransit: [{ amountMinor: 700 }] });
  expect(statement.warnings).toMatchObject([{ code: 'payout_report' }]);
  expect(await desk.breaks()).toEqual([]);
});

it('still misses a payment in a balance report that names payouts', async () => {
  await desk.importAndReconcile(report([1, 3, 6]), { from: day(-3), to: day(3) });
  expect(described(await desk.breaks())).toEqual([`missing_in_statement payment ${slow.id} -700`]);
});
