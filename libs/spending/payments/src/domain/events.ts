import type { Language } from '#context/directory';
import type { Factor } from '#context/identity';
import type { Actor } from '#core/ledger';
import type { Money } from '#core/money';
import type { DisputeNews, Route } from '#spending/providers';
import type { SealedTurn } from '#context/tasks';
import type { EndingCode, Reason, Tier } from './reasons.js';
import type { Window } from './windows.js';

/** What the agent asks for. */
export interface Intent extends Money {
  readonly paymentId: string;
  readonly agentId: string;
  readonly merchantId: string;
  /** The merchant's order number. */
  readonly reference?: string;
  readonly quoteId?: string;
  readonly mandateId?: string;
}

export interface Verdict {
  readonly tier: Tier;
  readonly reasons: readonly Reason[];
}

/** What is pinned when spending starts to count. */
export interface Authorization {
  readonly route: Route;
  /** True when the money is not real. */
  readonly sandbox: boolean;
  readonly day: Window;
  readonly month: Window;
  readonly mandatePeriod?: Window;
  /** For the host's own checkout. */
  readonly redeemBy?: number;
}

export const ALERT_CODES = [
  'large_night_payment',
  'outcome_not_reported',
  'late_success',
  'late_refund_failure',
  'pending_refund_failure',
  'refund_overdue',
  'transfer_failed',
  'disputed',
  'refunded_outside',
  'charged_twice',
  'charged_other_amount',
] as const;
export type AlertCode = (typeof ALERT_CODES)[number];

export type EventOf<Type extends string, Fields = unknown> = Readonly<{ type: Type } & Fields>;
type About<Type extends string, Fields = unknown> = EventOf<Type, { paymentId: string } & Fields>;
type AboutRefund<Type extends string, Fields = unknown> = About<Type, { refundId: string } & Money & Fields>;

/** A refund as it was first asked for. `fingerprint` tells a retry from another request under the same key. */
interface RefundTerms {
  fingerprint: string;
  /** Bound to the refund's id. */
  sealedReason: string;
  requestedBy: Actor;
}

/** Set on a refund of a destination charge that does not itself reverse the merchant's transfer. */
interface KeepsTransfer {
  keepsTransfer?: true;
}

export type PaymentAuthorized = EventOf<'PaymentAuthorized', Intent & Verdict & Authorization>;

/** Stands in for an authorization that the log lost, once the provider has shown the charge. */
export type PaymentRecovered = EventOf<
  'PaymentRecovered',
  Intent &
    Authorization & {
      chargedAt: number;
      /** Its request was lost too, so a retry under its idempotency key cannot be checked against it. */
      requestLost: boolean;
      /** A `LostChargeFound` has counted it against the limits already. */
      counted: boolean;
    }
>;

/** What shows that the agent's amount is the one that the user means. */
export type AmountEvidence = 'words' | 'quote' | 'mandate';

type DecisionEvent =
  | About<'UtteranceRecorded', SealedTurn>
  | EventOf<'IntentRecorded', Intent & { fingerprint: string; language: Language; follows?: string; taskId?: string }>
  | About<'AmountValidated', { by: AmountEvidence }>
  | About<'AmountUnverified', { reason?: Reason }>
  /** With `offerUntil`, the user can add the merchant and pay, as a new payment that follows this one. */
  | About<'PaymentRejected', Verdict & { offerUntil?: number }>
  | EventOf<'ConfirmationRequested', Intent & Verdict & { expiresAt: number; day: Window }>
  | About<'PaymentConfirmed', { factor?: Factor }>
  | About<'PaymentDeclined' | 'ConfirmationExpired'>
  | About<'MerchantOfferClosed', { followedBy?: string }>
  | PaymentAuthorized
  | PaymentRecovered;

export type ExecutionEvent =
  | About<'ChargePrepared', { providerRef: string }>
  | About<'AuthorizationRedeemed', { redemption: string; reportBy: number }>
  | About<'ExecutionUnknown', { code: string; providerRef?: string; actionUrl?: string; collecting?: true }>
  | About<
      'Executed',
      Omit<Intent, 'paymentId' | 'reference' | 'quoteId'> & {
        providerRef: string;
        provider: string;
        sandbox: boolean;
        destination?: string;
      }
    >
  | About<'ExecutionFailed', { code: string }>
  | About<'PaymentCancelled', { cause?: EndingCode }>
  | About<'AlertRaised', { code: AlertCode; refundId?: string; providerRef?: string }>;

export type RefundEvent =
  | AboutRefund<'RefundProposed', RefundTerms>
  | AboutRefund<'RefundApproved', { by: Actor }>
  | AboutRefund<'RefundDeclined'>
  /** Has the terms unless a proposal came before it. */
  | AboutRefund<'RefundRequested', Partial<RefundTerms> & KeepsTransfer>
  | AboutRefund<'RefundUnknown', { code: string; providerRef?: string }>
  /** From here on it is not sent again. It may still have been made. */
  | AboutRefund<'RefundStopped'>
  | AboutRefund<'Refunded', { providerRef: string } & KeepsTransfer>
  /** With `transferReversed`, its money was taken from the merchant, and has come back to us. */
  | AboutRefund<'RefundFailed', { code: string; transferReversed?: true }>;

/** With `reverses`, the money comes from the merchant. */
type AboutTransfer<Type extends string, Fields = unknown> = About<
  Type,
  { transferId: string; reverses?: string } & Money & Fields
>;

export type TransferEvent =
  | AboutTransfer<'TransferRequested'>
  | AboutTransfer<'Transferred', { providerRef: string }>
  | AboutTransfer<'TransferFailed', { code: string }>;

type AboutDispute<Type extends string, Fields = unknown> = About<
  Type,
  { disputeId: string; stepId: string } & Money & Fields
>;

export type DisputeEvent =
  | AboutDispute<'DisputeOpened'>
  /** In the currency of our balance at the provider. The fee moves the same way as the amount. */
  | AboutDispute<'DisputeFundsWithdrawn', { feeMinor: number }>
  | AboutDispute<'DisputeFundsReinstated', { feeMinor: number }>
  | AboutDispute<'DisputeClosed', { result: NonNullable<DisputeNews['result']> }>;

export type OutsideRefundEvent = About<
  'OutsideRefundRecorded' | 'OutsideRefundFailed',
  { providerRef: string } & Money
>;

/** The life of a payment. */
export type PaymentEvent =
  DecisionEvent | ExecutionEvent | RefundEvent | TransferEvent | DisputeEvent | OutsideRefundEvent;

/** Answers that later retries must get again. They are not part of the payment's own history. */
export type RetryEvent =
  | EventOf<'IdempotencyKeyBound', { keyId: string; fingerprint: string; boundTo: string }>
  | EventOf<
      'RefundRefused',
      {
        refundId: string;
        fingerprint: string;
        refusedFor: string;
        code: RefundRefusalCode;
        refundableMinor: number;
      } & Money
    >;

/** A payment in a task has drawn on an order, which the turn `utteranceId` began. */
export type OrderUsed = EventOf<
  'OrderUsed',
  {
    taskId: string;
    utteranceId: string;
    /** A keyed digest of the turn's words. */
    digest: string;
    /** Keyed digests of what was asked for, by which the same order is known in a task that was opened again. */
    gists?: readonly string[];
    /** Days since 1970, in UTC. */
    day: number;
    /** The payment's id. */
    usedBy: string;
    merchantId: string;
    amountMinor: number;
    quantity: number;
    /** False when the words did not cover the payment. It then uses the order only if the user confirms it. */
    fitted: boolean;
  }
>;

export type RefundRefusalCode =
  'payment_not_refundable' | 'payment_disputed' | 'refund_exceeds_payment' | 'too_many_refunds';

/** What a provider charged in the part of the log that a restore lost. */
export interface LostCharge extends Money {
  readonly lostPaymentId: string;
  readonly provider: string;
  readonly providerRef: string;
  readonly chargedAt: number;
}

/** Written by release 0.1.0, which made no payment of the charge. It counts in each window that it names. */
export type LostChargeFound = EventOf<'LostChargeFound', LostCharge & { day?: Window; month?: Window }>;

export type RefundReasonRead = EventOf<'RefundReasonRead', { refundId: string }>;

export interface QuoteTerms extends Money {
  readonly quoteId: string;
  readonly fingerprint: string;
  readonly merchantId: string;
  /** JSON, bound to the quote's id. */
  readonly sealedItems: string;
}

export type QuoteRegistered = EventOf<'QuoteRegistered', QuoteTerms & { expiresAt: number }>;
