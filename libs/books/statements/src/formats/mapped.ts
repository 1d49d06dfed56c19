import { minorDigits } from '#core/money';
import type { Currency, Cursor } from '../cursor.js';
import { keyOf } from '../header.js';
import type { ColumnMapping } from '../mapping.js';
import { ROW_KINDS, type RowKind } from '../statement.js';
import { checkDirection, checkNet, type Layout, type ParsedRow, type RowReader } from './layout.js';

type Column = keyof ColumnMapping['columns'];

const OUTGOING = new Set<RowKind>(['payment_failure', 'refund', 'dispute', 'fee', 'payout', 'transfer']);
const MINUTE_MS = 60_000;

class MappedReader implements RowReader {
  private readonly kinds: Map<string, RowKind>;
  private readonly currency: Currency | undefined;

  constructor(
    private readonly cursor: Cursor<Column>,
    private readonly mapping: ColumnMapping,
  ) {
    const kinds = mapping.kinds ? Object.entries(mapping.kinds) : ROW_KINDS.map((kind) => [kind, kind] as const);
    this.kinds = new Map(kinds.map(([word, kind]) => [keyOf(word), kind]));
    const code = mapping.currency;
    this.currency = code === undefined ? undefined : { code, digits: minorDigits(code), known: true };
  }

  read(): ParsedRow {
    const { cursor, mapping } = this;
    const currency = this.currency ?? cursor.currency('currency');
    const written = mapping.unit === 'minor' ? { ...currency, digits: 0 } : currency;
    const amount = this.amount(written);
    const kind = this.kind(amount);
    const direction = !mapping.signed && OUTGOING.has(kind) ? -1 : 1;
    const grossMinor = direction * amount;
    checkDirection(cursor, cursor.has('amount') ? 'amount' : amount < 0 ? 'debit' : 'credit', kind, grossMinor);
    const feeMinor = (mapping.feeSign === 'negative' ? -1 : 1) * (cursor.minor('fee', written) ?? 0);
    if (cursor.has('net'))
      checkNet(cursor, 'net', direction * cursor.requiredMinor('net', written), grossMinor - feeMinor);
    const facts = {
      occurredAt: cursor.time('time'),
      transactionRef: cursor.id('transactionRef'),
      paymentRef: cursor.id('paymentRef'),
      refundRef: cursor.id('refundRef'),
      orderId: cursor.id('orderId'),
      refundId: cursor.id('refundId'),
      description: cursor.description('description'),
    };
    return { key: keyFor(facts), kind, category: cursor.text('kind'), currency, grossMinor, feeMinor, ...facts };
  }

  private amount(currency: Currency): number {
    const { cursor } = this;
    if (cursor.has('amount')) {
      const amount = cursor.requiredMinor('amount', currency);
      if (this.mapping.signed || amount >= 0) return amount;
      throw cursor.refuse('amount', 'sign_wrong', 'is negative, but the mapping says that amounts have no sign.');
    }
    const [credit, debit] = [cursor.minor('credit', currency), cursor.minor('debit', currency)];
    if (credit === undefined && debit === undefined) cursor.missing('credit');
    if (credit && debit) throw cursor.refuse('debit', 'amount_invalid', 'is on a row that also has a credit.');
    return (credit ?? 0) - Math.abs(debit ?? 0);
  }

  private kind(amount: number): RowKind {
    const { kindBySign } = this.mapping;
    if (kindBySign) return amount < 0 ? kindBySign.negative : kindBySign.positive;
    const kind = this.kinds.get(keyOf(this.cursor.word('kind')));
    if (!kind) throw this.cursor.refuse('kind', 'kind_unknown', `is not among the mapping's "kinds".`);
    return kind;
  }
}

/** Without an id of its own, a row is known by all it says. Spreadsheets drop seconds, so those play no part. */
function keyFor(row: Partial<ParsedRow> & Pick<ParsedRow, 'occurredAt'>): string {
  if (row.transactionRef !== undefined) return `csv\n${row.transactionRef}`;
  const minute = Math.floor(row.occurredAt / MINUTE_MS);
  const words = row.description?.replace(/\s+/g, ' ');
  return ['csv', minute, row.paymentRef, row.refundRef, row.orderId, row.refundId, words].join('\n');
}

export function mappedLayout(mapping: ColumnMapping): Layout {
  const named = Object.entries<string | undefined>(mapping.columns).flatMap(([column, name]) =>
    name === undefined ? [] : [[column, [name]] as const],
  );
  return {
    format: 'csv',
    title: 'the mapped CSV',
    columns: Object.fromEntries(named),
    required: named.map(([column]) => column),
    amounts: ['amount', 'credit', 'debit', 'fee', 'net'],
    times: ['time'],
    timeZone: (_header, { timeZone }) => timeZone ?? mapping.timeZone,
    open: (cursor) => new MappedReader(cursor, mapping),
  };
}
