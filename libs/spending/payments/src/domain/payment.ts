import type { Language } from '#context/directory';
import type { CommitContext } from '#core/ledger';
import { type Dispute, evolveDisputes, evolveOutsideRefunds, type OutsideRefund } from './disputes.js';
import type { Authorization, Intent, PaymentEvent, RefundEvent } from './events.js';
import type { Reason, ReasonCode, Tier } from './reasons.js';
import { evolveRefund, type Refund, totalOf } from './refund.js';
import { evolveTransfers, type Transfer } from './transfer.js';

export const PAYMENT_STATUSES = [
  'needs_confirmation',
  'processing',
  'executed',
  'failed',
  'rejected',
  'declined',
  'cancelled',
  'expired',
  'refunded',
] as const;
export type PaymentStatus = (typeof PAYMENT_STATUSES)[number];

/** The one fold of a payment's events, for deciders and for the read model alike. */
export interface PaymentDraft {
  intent: Intent;
  fingerprint: string;
  language: Language;
  traceId: string;
  createdAt: number;
  status: PaymentStatus;
  tier: Tier;
  reasons: readonly Reason[];
  ending?: Reason<ReasonCode>;
  /** Until when the user can confirm it, or can take up the offer to add its merchant. */
  expiresAt?: number;
  follows?: string;
  followedBy?: string;
  authorization?: Authorization;
  authorizedAt?: number;
  /** The host's checkout has taken the authorization, and owes us the outcome. */
  redeemed?: { readonly redemption: string; readonly reportBy: number };
  unknownSince?: number;
  actionUrl?: string;
  /** The provider has taken the charge on, and needs days to collect it. */
  collecting?: true;
  providerRef?: string;
  executedAt?: number;
  refunds: readonly Refund[];
  transfers?: readonly Transfer[];
  disputes?: readonly Dispute[];
  outsideRefunds?: readonly OutsideRefund[];
}

export type Payment = Readonly<PaymentDraft>;

function intentOf({
  paymentId,
  agentId,
  merchantId,
  amountMinor,
  currency,
  reference,
  quoteId,
  mandateId,
}: Intent): Intent {
  return { paymentId, agentId, merchantId, amountMinor, currency, reference, quoteId, mandateId };
}

/** Updates `payment` in place. */
export function evolvePayment(
  payment: PaymentDraft | undefined,
  event: PaymentEvent,
  { at, traceId }: Pick<CommitContext, 'at' | 'traceId'>,
): PaymentDraft | undefined {
  if (event.type === 'IntentRecorded') {
    const { fingerprint, language, follows } = event;
    // The same commit always goes on to say what was decided.
    return {
      intent: intentOf(event),
      fingerprint,
      language,
      traceId,
      createdAt: at,
      status: 'rejected',
      tier: 'auto',
      reasons: [],
      follows,
      refunds: [],
    };
  }
  return payment && Object.assign(payment, changesOf(payment, event, at));
}

function changesOf(payment: Payment, event: PaymentEvent, at: number): Partial<Payment> | undefined {
  switch (event.type) {
    case 'PaymentRejected':
      return { status: 'rejected', tier: event.tier, reasons: event.reasons, expiresAt: event.offerUntil };
    case 'ConfirmationRequested':
      return { status: 'needs_confirmation', tier: event.tier, reasons: event.reasons, expiresAt: event.expiresAt };
    case 'PaymentDeclined':
      return { status: 'declined' };
    case 'ConfirmationExpired':
      return { status: 'expired' };
    case 'MerchantOfferClosed':
      return { followedBy: event.followedBy, expiresAt: undefined };
    case 'PaymentAuthorized': {
      const { tier, reasons, route, sandbox, day, month, redeemBy } = event;
      return {
        status: 'processing',
        tier,
        reasons,
        authorization: { route, sandbox, day, month, redeemBy },
        authorizedAt: at,
      };
    }
    case 'PaymentRecovered': {
      const { route, sandbox, day, month, redeemBy, chargedAt } = event;
      return {
        status: 'processing',
        reasons: [{ code: 'recovered_after_restore' }],
        authorization: { route, sandbox, day, month, redeemBy },
        authorizedAt: chargedAt,
        providerRef: undefined,
        ending: undefined,
      };
    }
    case 'ChargePrepared':
      return { providerRef: event.providerRef };
    case 'AuthorizationRedeemed':
      return { redeemed: { redemption: event.redemption, reportBy: event.reportBy } };
    case 'ExecutionUnknown':
      return {
        unknownSince: payment.unknownSince ?? at,
        providerRef: payment.providerRef ?? event.providerRef,
        actionUrl: event.actionUrl ?? payment.actionUrl,
        collecting: event.collecting ?? payment.collecting,
      };
    case 'Executed':
      return { status: 'executed', providerRef: event.providerRef, executedAt: at, ending: undefined };
    case 'ExecutionFailed':
      return { status: 'failed', ending: { code: 'provider_declined', providerCode: event.code } };
    case 'PaymentCancelled':
      return {
        status: event.cause === 'authorization_not_redeemed' ? 'expired' : 'cancelled',
        ending: event.cause && { code: event.cause },
      };
    default:
      return changesAfterPaying(payment, event, at);
  }
}

function changesAfterPaying(payment: Payment, event: PaymentEvent, at: number): Partial<Payment> | undefined {
  switch (event.type) {
    case 'DisputeOpened':
    case 'DisputeFundsWithdrawn':
    case 'DisputeFundsReinstated':
    case 'DisputeClosed':
      return { disputes: evolveDisputes(payment.disputes ?? [], event, at) };
    case 'TransferRequested':
    case 'Transferred':
    case 'TransferFailed':
      return { transfers: evolveTransfers(payment.transfers ?? [], event, at) };
    case 'OutsideRefundRecorded':
    case 'OutsideRefundFailed':
      return { outsideRefunds: evolveOutsideRefunds(payment.outsideRefunds ?? [], event) };
    case 'RefundProposed':
    case 'RefundApproved':
    case 'RefundDeclined':
    case 'RefundRequested':
    case 'RefundUnknown':
    case 'RefundStopped':
    case 'Refunded':
    case 'RefundFailed':
      return withRefund(payment, event, at);
    default:
      return undefined;
  }
}

function withRefund(
  { refunds: before, intent }: Payment,
  event: RefundEvent,
  at: number,
): Partial<Payment> | undefined {
  const index = before.findIndex(({ refundId }) => refundId === event.refundId);
  const refund = evolveRefund(before[index], event, at);
  if (!refund) return undefined;
  const refunds = index < 0 ? [...before, refund] : before.with(index, refund);
  return { refunds, status: totalOf(refunds, 'refunded') >= intent.amountMinor ? 'refunded' : 'executed' };
}

/** A confirmation has expired when its time is up, whether or not the job has recorded that yet. */
export function statusAt({ status, expiresAt = Infinity }: Payment, now: number): PaymentStatus {
  return status === 'needs_confirmation' && expiresAt <= now ? 'expired' : status;
}

/** For the user alone, since it lets its holder act for them. */
export function openActionUrl({ status, actionUrl }: Payment): string | undefined {
  return status === 'processing' ? actionUrl : undefined;
}

export function isOfferOpen({ status, expiresAt = 0 }: Payment, now: number): boolean {
  return status === 'rejected' && now < expiresAt;
}

export function wasPaid({ status }: Payment): boolean {
  return status === 'executed' || status === 'refunded';
}

/** Whether it counts against the limits. An unknown outcome does, and a refund gives nothing back. */
export function countsAsSpent(payment: Payment): boolean {
  return payment.status === 'processing' || wasPaid(payment);
}
