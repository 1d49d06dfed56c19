import { userKeyOfId } from '#core/ledger';
import { PAYMENT_ID } from '#spending/payments';
import { EXTERNAL_PROVIDER } from '#spending/providers';
import { DAY_MS, periodAt } from '#core/time';
import type { Movement, ProviderAccount } from '#books/journal';
import type { Period, RowKind, StatementFormat } from '#books/statements';
import { type Covered, dayOf } from '../domain/coverage.js';
import type { Observation, Subject } from '../domain/matching.js';
import { type DayTotals, MovementSums } from '../domain/movements.js';
import type { StoredRow, StoredStatement } from '../statement-store.js';

const SUBJECT_OF: Partial<Record<RowKind, Subject>> = {
  payment: 'payment',
  payment_failure: 'payment',
  refund: 'refund',
  refund_failure: 'refund',
};

export function isPaymentId(id: string | null | undefined): id is string {
  return typeof id === 'string' && userKeyOfId(id, PAYMENT_ID.prefix) !== undefined;
}

export function coveredBy(statements: readonly StoredStatement[]): Covered[] {
  return statements.flatMap(({ complete, covers_from: from, covers_to: to, covers_stated, margin_ms: marginMs }) =>
    complete && from !== null && to !== null ? [{ from, to, stated: covers_stated === 1, marginMs }] : [],
  );
}

/** Alipay's account bill repeats the sales and fees of its trade bill, under other identities. */
export function isRepeatedIn(trade: readonly Period[], { kind, at }: StoredRow): boolean {
  return (kind === 'fee' || kind in SUBJECT_OF) && trade.some(({ from, to }) => from <= at && at < to);
}

/** Undefined for a row that is neither a payment nor a refund. */
export function observationOfRow(
  row: StoredRow,
  format: StatementFormat | null,
  provider: string,
): Observation | undefined {
  const subject = SUBJECT_OF[row.kind];
  if (!subject) return undefined;
  const isNative = format !== 'csv' && provider !== EXTERNAL_PROVIDER;
  const ref = (subject === 'payment' ? row.payment_ref : (row.refund_ref ?? row.refund_id)) ?? undefined;
  return {
    side: 'statement',
    subject,
    standing: row.kind === subject ? 'paid' : 'unpaid',
    amountMinor: row.facing_minor ?? Math.abs(row.gross_minor),
    currency: row.facing_currency ?? row.currency,
    at: row.at,
    // Alipay knows a refund by the merchant's id for it. Stripe has an id of its own, which a report may leave out.
    ref: isNative && (subject === 'payment' || format !== 'stripe' || row.refund_ref !== null) ? ref : undefined,
    label: (subject === 'payment' ? row.charge_ref : null) ?? ref ?? row.transaction_ref ?? row.identity,
    refund: row.refund_id ?? undefined,
    loose: subject === 'refund' && (!isNative || ref === undefined) ? true : undefined,
  };
}

/** Of a row without our id, the provider's id that the ledger or the API is the likeliest to know. */
export function likeliestRefOf(row: StoredRow, isListed: boolean): string | undefined {
  const { refund_ref, payment_ref, charge_ref, transaction_ref } = row;
  return (isListed ? refund_ref : null) ?? payment_ref ?? charge_ref ?? refund_ref ?? transaction_ref ?? undefined;
}

export function movementOf({ at, currency, kind, gross_minor, fee_minor, deduction_minor }: StoredRow): Movement {
  const amounts = { grossMinor: gross_minor, feeMinor: fee_minor, deductionMinor: deduction_minor };
  return { occurredAt: at, currency, kind, count: 1, ...amounts };
}

/** The totals of each day that a run touches, for the journal. */
export class DailyTotals {
  private readonly days = new Map<number, { sums: MovementSums; rowCount: number; statementId: string }>();

  constructor(
    private readonly range: Period,
    private readonly timeZone: string,
  ) {}

  /** Counts every stored row, booked or not. */
  count({ day, statement_id: statementId }: StoredRow): void {
    if (day < dayOf(this.range.from) || day > dayOf(this.range.to - 1)) return;
    const known = this.days.get(day);
    if (known) known.rowCount += 1;
    else {
      const sums = new MovementSums(periodAt(day * DAY_MS, this.timeZone, 'day').endsAt);
      this.days.set(day, { sums, rowCount: 1, statementId });
    }
  }

  book(movement: Movement): void {
    this.days.get(dayOf(movement.occurredAt))?.sums.add(movement);
  }

  of({ provider, account, sandbox }: ProviderAccount): DayTotals[] {
    return [...this.days].map(([day, { sums, rowCount, statementId }]) => {
      const { midnight, movements } = sums;
      return { provider, account, sandbox, day, rowCount, statementId, midnight, movements };
    });
  }
}
