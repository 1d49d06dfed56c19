import type { Money } from '#core/money';
import type { Cancelled, ChargeOrder, ProviderOutcome, Purchase, RefundOrder } from './provider.js';

/** A charge or refund as the provider has it. The amount is the provider's, not the order's, and is never negative. */
export interface ProviderRecord extends Money {
  readonly kind: 'charge' | 'refund';
  readonly providerRef: string;
  /** A charge that was later refunded or disputed has still succeeded. */
  readonly outcome: ProviderOutcome | Cancelled;
  /** Absent on the host's other sales and their refunds. */
  readonly paymentId?: string;
  /** Absent on a refund that we did not ask for. */
  readonly refundId?: string;
}

export interface ListedRecord extends ProviderRecord {
  readonly createdAt: number;
  /** What the provider's statement calls it. */
  readonly statementRef: string;
  /** Of a charge, as far as the provider has kept it. */
  readonly purchase?: Purchase;
  /** The merchant's own account, when a charge's money went on to it. */
  readonly destination?: string;
  /** Set on a refund of a destination charge that reversed no transfer. */
  readonly keepsTransfer?: true;
}

export interface RecordQuery {
  readonly kind: ProviderRecord['kind'];
  /** Milliseconds since 1970; `to` is excluded, and may be Infinity. */
  readonly from: number;
  readonly to: number;
  /** The last page's `nextCursor`. It does not expire. */
  readonly cursor?: string;
}

export interface RecordPage {
  /** They come in no promised order. A page may be empty and still have a successor. */
  readonly items: readonly ListedRecord[];
  readonly nextCursor?: string;
}

export interface BillRequest {
  /** YYYY-MM-DD, in the provider's time zone. */
  readonly day: string;
  /** Written whole or not at all. */
  readonly file: string;
  readonly maxBytes?: number;
}

export type BillResult =
  | { readonly status: 'downloaded'; readonly bytes: number }
  /**
   * `no_bill` covers a bill that is not ready yet; `no_activity` means that the provider has said that there will be
   * none.
   */
  | { readonly status: 'no_bill' | 'no_activity' };

/** A listed record that may be known by its payment and amount alone. */
export interface Activity extends ListedRecord {
  /** True for a refund that the provider lists under neither our id nor the one that it gave us. */
  readonly isUnnamed?: boolean;
}

/** Nothing here moves money. Each method throws an `unavailable` refusal when the provider cannot be asked. */
export interface Records {
  /** Undefined when the provider answers that it has no such thing, which does not mean that it never will. */
  lookUp(order: ChargeOrder | RefundOrder): Promise<ProviderRecord | undefined>;
  /** Every charge that took money or is about to, or every refund, on the account. */
  list?(query: RecordQuery): Promise<RecordPage>;
  /**
   * What a restore may have lost besides what `list` gives: lists too rough to reconcile by, and charges that are still
   * open. Undefined when the provider will not show them to this account.
   */
  activity?(period: Pick<RecordQuery, 'from' | 'to'>): Promise<Activity[] | undefined>;
  downloadBill?(request: BillRequest): Promise<BillResult>;
}
