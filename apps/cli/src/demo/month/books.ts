import type { StatementView } from '#books/reconciliation';
import { toDecimal } from '#core/money';
import type { PaymentView } from '#spending/payments';
import { toIso } from '#core/time';
import { finished } from '../scenarios/reconciliation.js';
import { ensure } from '../demo-client.js';
import { DAYS, type History, morningOf } from './history.js';

/** The service fetches the later days' bills by itself. */
const UPLOADED_UNTIL_DAYS_AGO = 14;
const FEE_RATE = 0.006;

/** The sandbox's statements have the layout of Stripe's. */
const HEADER =
  'balance_transaction_id,created_utc,currency,gross,fee,reporting_category,source_id,payment_intent_id,' +
  'payment_metadata[paymentId]';

function rowOf({ id, createdAt, amountMinor, currency }: PaymentView): string {
  const amounts = [amountMinor, Math.round(amountMinor * FEE_RATE)];
  const decimals = amounts.map((minor) => toDecimal({ amountMinor: minor, currency }));
  return [`txn_${id}`, createdAt, currency, ...decimals, 'charge', id, id, id].join();
}

/** The payments as a provider might list them on a bad day: one left out, one twice, and two with a wrong amount. */
function flawed(paid: readonly PaymentView[]): PaymentView[] {
  const [missing, twice, short, long] = paid.filter(({ amountMinor }) => amountMinor > 5_000).slice(-10);
  return paid.flatMap((payment) => {
    if (payment === missing) return [];
    if (payment === twice) return [payment, payment];
    const error = payment === short ? -1_000 : payment === long ? 90 : 0;
    return [{ ...payment, amountMinor: payment.amountMinor + error }];
  });
}

/** Finance has reconciled the first half of the month, closed some days and paid a merchant. Returns the open breaks. */
export async function keepBooks({ demo, payments, startedAt }: History): Promise<number> {
  const { finance } = demo.keys;
  const [from, to] = [toIso(morningOf(DAYS + 1, startedAt)), toIso(morningOf(UPLOADED_UNTIL_DAYS_AGO, startedAt))];
  const paid = payments.filter(({ status, createdAt }) => status === 'executed' && createdAt < to);
  const file = new Blob([[HEADER, ...flawed(paid).map(rowOf)].join('\n')]);
  const query = new URLSearchParams({ provider: 'sandbox', from, to });
  const statement = await demo.call<StatementView>(finance, `POST /v1/statements?${query.toString()}`, file);
  const breaks = Object.values((await finished(demo, statement.reconciliationId)).breaks).reduce((a, b) => a + b, 0);
  ensure(breaks === 4, `reconciliation would find the statement's four faults, but it found ${breaks}`);

  for (const daysAgo of [DAYS, DAYS - 1, DAYS - 2])
    await demo.call(finance, `POST /v1/journal/periods/${toIso(morningOf(daysAgo, startedAt)).slice(0, 10)}/close`);
  const amountMinor = paid.reduce(
    (sum, payment) => sum + (payment.merchantId === 'hotel' ? payment.amountMinor : 0),
    0,
  );
  const payout = { merchantId: 'hotel', amountMinor, currency: 'CNY', reference: 'TT-0417', paidAt: to };
  await demo.call(finance, 'POST /v1/journal/merchant-payouts', { ...payout, book: 'sandbox' });
  return breaks;
}
