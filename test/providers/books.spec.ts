import type { PeriodReport, TrialBalance } from '#books/journal';
import { DAY_MS, periodAt } from '#core/time';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { Desk, restartShifted } from '../finance/reconciliation-desk.js';
import { closingOf } from '../support/books.js';
import { noonZone, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { stripePayer } from './payers.js';

const stripe = new StripeDouble();
let service: Service;

beforeAll(async () => {
  await stripe.start();
  service = await Service.create({ env: stripe.environment() });
  await stockDirectory(service);
}, 60_000);
afterAll(async () => {
  await service.destroy();
  await stripe.stop();
});

it("ends a day of webhooks, a statement and an adjustment with Stripe's own balance, and closes it", async () => {
  const desk = new Desk(service);
  const timeZone = noonZone();
  await desk.call('PUT /v1/journal/calendar', { timeZone });
  const payer = await stripePayer(service);
  const refunded = await payer.confirm(await payer.pay(5_000));
  const disputed = await payer.confirm(await payer.pay(3_000));
  stripe.account.failRefund((await payer.refund(refunded, 700)).body.providerRef!);
  await payer.refund(refunded, 400);
  stripe.refundInDashboard(refunded.providerRef!, 1_000);
  stripe.account.openDispute(disputed.providerRef!);
  stripe.sellElsewhere(9_000, 'cny');
  await stripe.deliver(`${service.url}/v1/providers/stripe/webhook`);

  await desk.importAndReconcile(stripe.statement());
  const ids = (await desk.breaks()).map(({ id }) => id);
  expect(ids).toHaveLength(1);
  await desk.call('POST /v1/breaks/resolve', { ids, note: 'By support', adjustment: { against: 'merchant_payable' } });
  await desk.reconcile({ provider: 'stripe' });

  const expected = {
    'provider_balance:stripe CNY': stripe.account.movements.reduce((sum, { net }) => sum + net, 0),
    'merchant_payable CNY': -3_600,
    'provider_fees CNY': 175 + 117,
    'dispute_fees CNY': 1_500,
    'other_sales CNY': -(9_000 - 291),
  };
  expect(closingOf((await desk.call<TrialBalance>('GET /v1/journal/balances?book=sandbox')).accounts)).toEqual(
    expected,
  );
  expect(await payer.get(refunded)).toMatchObject({ refundedMinor: 400, refundedOutsideMinor: 1_000 });

  const today = periodAt(Date.parse(refunded.createdAt), timeZone, 'day').date;
  await restartShifted(service, 2 * DAY_MS);
  const { live, sandbox } = await eventually(() => desk.call<PeriodReport>(`POST /v1/journal/periods/${today}/close`));
  expect(closingOf(sandbox.accounts)).toEqual(expected);
  expect(sandbox.breaks).toMatchObject([
    { kind: 'missing_in_ledger', status: 'resolved', count: 1, differenceMinor: -1_000 },
  ]);
  expect(live).toEqual({ accounts: [], movements: [], fees: [], breaks: [] });
}, 120_000);
