import type { Money } from '#core/money';

export type StatementFormat = 'stripe' | 'alipay_trade' | 'alipay_signcustomer' | 'wechatpay' | 'csv';

export const ROW_KINDS = [
  'payment',
  'payment_failure',
  'refund',
  'refund_failure',
  'dispute',
  'dispute_reversal',
  'fee',
  'payout',
  'payout_reversal',
  'transfer',
  'transfer_reversal',
  'other',
] as const;
export type RowKind = (typeof ROW_KINDS)[number];

/** One movement of the account's balance. `grossMinor - feeMinor - deductionMinor = netMinor` on every row. */
export interface StatementRow {
  /** The same for this row in any re-saved or overlapping statement of the account, and unique within a file. */
  readonly identity: string;
  /** Where the row starts in the file, counted from 1. */
  readonly line: number;
  readonly kind: RowKind;
  /** The file's own word for the kind. */
  readonly category?: string;
  /** Never negative: the amount that was ordered, refunded or moved. */
  readonly amountMinor: number;
  readonly currency: string;
  /** Set when `currency` is not in ISO 4217. The amounts are then hundredths, and must not be booked. */
  readonly unknownCurrency?: true;
  /** `amountMinor` with its direction: positive into the account. */
  readonly grossMinor: number;
  /** Positive when the provider charged it, negative when it gave it back. */
  readonly feeMinor: number;
  /** Discounts that the merchant funded and profit shared with others. Negative when a refund undoes them. */
  readonly deductionMinor: number;
  readonly netMinor: number;
  /** What the customer paid or got back, as a magnitude in their own currency, where the file says. */
  readonly customerFacing?: Money;
  /** Milliseconds since 1970. */
  readonly occurredAt: number;
  /** The provider's id for this movement. */
  readonly transactionRef?: string;
  /** The provider's id for the payment concerned: a PaymentIntent, or an Alipay or WeChat Pay trade number. */
  readonly paymentRef?: string;
  /** Stripe's id for the charge concerned. */
  readonly chargeRef?: string;
  readonly refundRef?: string;
  /** Stripe's id for the object behind the movement, such as a dispute or a transfer. */
  readonly sourceRef?: string;
  /** The payout that this row was paid out in. */
  readonly payoutRef?: string;
  /** The merchant's id for the payment: ours, or that of another sale on the same account. */
  readonly orderId?: string;
  /** The merchant's id for the refund. */
  readonly refundId?: string;
  /** A WeChat Pay refund's state when the bill was made. */
  readonly providerStatus?: string;
  /** Free text, which may be personal. */
  readonly description?: string;
}

export interface StatementTotal {
  readonly currency: string;
  readonly kind: RowKind;
  readonly count: number;
  readonly grossMinor: number;
  readonly feeMinor: number;
  readonly deductionMinor: number;
  readonly netMinor: number;
}

export interface StatementWarning {
  readonly code: string;
  readonly message: string;
}

/** From `from` up to, but without, `to`. */
export interface Period {
  readonly from: number;
  readonly to: number;
}

export interface StatementSummary {
  readonly format: StatementFormat;
  readonly rowCount: number;
  /** The zone in which times without an offset were read. */
  readonly timeZone: string;
  readonly firstAt?: number;
  readonly lastAt?: number;
  /** The period that the file says it covers. Only Alipay's bills say. */
  readonly period?: Period;
  /** Set on a Stripe report whose every row names the payout that it was in. `lastAt` is the last payout's day. */
  readonly paidOut?: { readonly lastAt?: number };
  /** True when the file states totals of its own. They then agree with its rows. */
  readonly ownTotalsChecked: boolean;
  readonly totals: readonly StatementTotal[];
  readonly warnings: readonly StatementWarning[];
}

export interface StatementProgress {
  readonly rowCount: number;
  readonly bytesRead: number;
  readonly bytesTotal: number;
}

export type StatementPart =
  | {
      readonly type: 'rows';
      readonly format: StatementFormat;
      readonly rows: readonly StatementRow[];
      readonly progress: StatementProgress;
    }
  | { readonly type: 'summary'; readonly summary: StatementSummary };
