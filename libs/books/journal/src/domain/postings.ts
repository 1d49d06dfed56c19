import type { RowKind } from '#books/statements';

/** The journal books this file's events from every stream with this prefix. */
export const FINANCE_STREAMS = 'finance-';

/** The account at a provider whose balance moved. */
export interface ProviderAccount {
  readonly provider: string;
  readonly account: string;
  /** True when the money is not real. */
  readonly sandbox: boolean;
}

/** A sum of statement rows. The signs are those of a `StatementRow`: gross is positive into the account. */
export interface Movement {
  /** When the last of the rows happened. It posts on that day, or on the first open day if that one is closed. */
  readonly occurredAt: number;
  readonly currency: string;
  readonly kind: RowKind;
  /** Set on payments, refunds and their failures that are the host's other sales. */
  readonly otherSales?: boolean;
  readonly count: number;
  readonly grossMinor: number;
  readonly feeMinor: number;
  readonly deductionMinor: number;
}

/**
 * The rows of a statement that no earlier import had, of every kind, summed by at least day, currency and kind.
 *
 * Nothing needs to be left out. Of payments, refunds and their failures only fees and deductions are booked, since
 * the log books their amounts, unless they are other sales. Disputes and transfers go against a clearing account, of
 * which the log books the other side.
 */
export interface StatementMovementsPosted extends ProviderAccount {
  readonly type: 'StatementMovementsPosted';
  readonly statementId: string;
  readonly movements: readonly Movement[];
}

/** The account that takes the other side of an adjustment. */
export const ADJUSTMENT_ACCOUNTS = [
  'merchant_payable',
  'provider_fees',
  'other_sales',
  'write_offs',
  'suspense',
] as const;
export type AdjustmentAccount = (typeof ADJUSTMENT_ACCOUNTS)[number];

/** The entry that a payment's own events would make: for the payment's id, or for the refund's. */
export interface ExpectedEntry {
  readonly kind: 'payment' | 'refund' | 'refund_failure';
  readonly id: string;
}

/**
 * Brings our record of a provider's balance into line with the provider's. This is the only way that a refund made
 * in a provider's dashboard is booked: a negative amount against `merchant_payable`. News of it books nothing.
 */
export interface AdjustmentPosted extends ProviderAccount {
  readonly type: 'AdjustmentPosted';
  readonly breakId: string;
  /** Positive into the provider's balance, negative out of it. */
  readonly amountMinor: number;
  readonly currency: string;
  readonly against: AdjustmentAccount;
  /** When the money moved. Without it, the adjustment posts on the day of its commit. */
  readonly occurredAt?: number;
  /** The id of our payment that it concerns, from which the journal takes the merchant, the agent and the user. */
  readonly concerns?: string;
  /** For `merchant_payable`, when it concerns no payment of ours. With neither, it goes to `suspense`. */
  readonly merchantId?: string;
  /** The journal reverses the adjustment if it ever has that entry as well. */
  readonly standsInFor?: ExpectedEntry;
}

export type PostingEvent = StatementMovementsPosted | AdjustmentPosted;
