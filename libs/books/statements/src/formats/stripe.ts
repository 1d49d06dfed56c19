import type { Money } from '#core/money';
import type { Cursor } from '../cursor.js';
import { quoted } from '../refusals.js';
import type { RowKind } from '../statement.js';
import { checkDirection, checkNet, type Layout, type ParsedRow, type RowReader } from './layout.js';

const COLUMNS = {
  id: ['balance_transaction_id'],
  time: ['created_utc', 'created', 'effective_at_utc', 'effective_at'],
  availableOn: ['available_on_utc', 'available_on'],
  currency: ['currency'],
  gross: ['gross'],
  fee: ['fee'],
  net: ['net'],
  category: ['reporting_category'],
  source: ['source_id'],
  charge: ['charge_id'],
  intent: ['payment_intent_id'],
  payout: ['automatic_payout_id'],
  payoutTime: ['automatic_payout_effective_at_utc', 'automatic_payout_effective_at'],
  customerAmount: ['customer_facing_amount'],
  customerCurrency: ['customer_facing_currency'],
  orderId: ['payment_metadata[paymentId]'],
  refundId: ['refund_metadata[refundId]'],
  description: ['description'],
};
type Column = keyof typeof COLUMNS;

const KINDS = new Map<string, RowKind>([
  ['charge', 'payment'],
  ['charge_failure', 'payment_failure'],
  ['refund', 'refund'],
  ['refund_failure', 'refund_failure'],
  ['dispute', 'dispute'],
  ['dispute_reversal', 'dispute_reversal'],
  ['fee', 'fee'],
  ['network_cost', 'fee'],
  ['payout', 'payout'],
  ['payout_reversal', 'payout_reversal'],
  ['transfer', 'transfer'],
  ['transfer_reversal', 'transfer_reversal'],
]);

function kindOf(cursor: Cursor<Column>, category: string): RowKind {
  const kind = KINDS.get(category);
  if (kind) return kind;
  if (!/^[a-z][a-z\d_]*$/.test(category)) throw cursor.refuse('category', 'kind_unknown', 'is not a category.');
  cursor.warn('category_other', `Rows of the category ${quoted(category)} have the kind "other".`);
  return 'other';
}

function customerFacing(cursor: Cursor<Column>): Money | undefined {
  if (cursor.scaled('customerAmount') === undefined || !cursor.has('customerCurrency')) return undefined;
  const currency = cursor.currency('customerCurrency');
  return { amountMinor: Math.abs(cursor.requiredMinor('customerAmount', currency)), currency: currency.code };
}

function read(cursor: Cursor<Column>): ParsedRow {
  const transactionRef = cursor.id('id') ?? cursor.missing('id');
  const category = cursor.word('category').replaceAll(' ', '_');
  const kind = kindOf(cursor, category);
  const currency = cursor.currency('currency');
  const grossMinor = cursor.requiredMinor('gross', currency);
  const feeMinor = cursor.minor('fee', currency) ?? (cursor.has('net') ? 0 : cursor.missing('fee'));
  if (cursor.has('net')) checkNet(cursor, 'net', cursor.requiredMinor('net', currency), grossMinor - feeMinor);
  checkDirection(cursor, 'gross', kind, grossMinor);
  const sourceRef = cursor.id('source');
  return {
    key: `stripe\n${transactionRef}`,
    kind,
    category,
    currency,
    grossMinor,
    feeMinor,
    customerFacing: customerFacing(cursor),
    occurredAt: cursor.time('time'),
    transactionRef,
    paymentRef: cursor.id('intent'),
    chargeRef: cursor.id('charge') ?? (kind === 'payment' ? sourceRef : undefined),
    refundRef: kind === 'refund' || kind === 'refund_failure' ? sourceRef : undefined,
    sourceRef,
    payoutRef: cursor.id('payout') ?? (kind === 'payout' ? sourceRef : undefined),
    orderId: cursor.id('orderId'),
    refundId: cursor.id('refundId'),
    description: cursor.description('description'),
  };
}

function open(cursor: Cursor<Column>): RowReader {
  let allPaidOut = cursor.has('payout') || cursor.has('payoutTime');
  let lastAt: number | undefined;
  return {
    read() {
      const movement = read(cursor);
      if (!allPaidOut) return movement;
      const payoutTime = cursor.raw('payoutTime').trim();
      allPaidOut = movement.payoutRef !== undefined || payoutTime !== '';
      // It is only a hint, so a date that a spreadsheet has rewritten is passed over rather than refused.
      const at = Date.parse(/^\d{4}-\d\d-\d\d/.exec(payoutTime)?.[0] ?? '');
      if (at > (lastAt ?? 0)) lastAt = at;
      return movement;
    },
    paidOut: () => (allPaidOut ? { lastAt } : undefined),
  };
}

export const stripe: Layout<Column> = {
  format: 'stripe',
  title: 'a Stripe itemized report',
  columns: COLUMNS,
  required: ['id', 'time', 'currency', 'gross', 'fee', 'category'],
  amounts: ['gross', 'fee', 'net', 'customerAmount'],
  times: ['time', 'availableOn'],
  timeZone({ names, indexes }, { timeZone }, warn) {
    if (/utc$/i.test(names[indexes.get('time') ?? -1] ?? '')) return 'UTC';
    if (!timeZone) warn('time_zone_assumed', 'The report does not name its time zone. If not UTC, give --time-zone.');
    return timeZone ?? 'UTC';
  },
  open,
};
