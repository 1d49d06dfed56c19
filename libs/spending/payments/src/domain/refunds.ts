import { isErased } from '#context/directory';
import type { Actor, Decider, StreamView } from '#core/ledger';
import { formatMoney } from '#core/money';
import { type PolicyVersion, restoringPolicy } from '#context/policy';
import type { Failed, ProviderOutcome } from '#spending/providers';
import { keyReused, notFound, Refusal } from '#core/refusal';
import type { TaskClaim } from '#context/tasks';
import { isChargedBack, lostMinor, refundedOutsideMinor } from './disputes.js';
import type {
  AlertCode,
  PaymentEvent,
  RefundEvent,
  RefundReasonRead,
  RefundRefusalCode,
  RetryEvent,
} from './events.js';
import { type HistoryEvent, findEvent, getPayment, recall } from './history.js';
import { checkTask } from './in-task.js';
import { type Payment, wasPaid } from './payment.js';
import { PAYMENT_POLICY, type PaymentPolicy } from './policy.js';
import { type Refund, totalOf } from './refund.js';
import { keepsTransfer } from './transfers.js';

const MAX_REFUNDS = 100;
/** Users and agents get only part of a payment's room for refunds, so they cannot use it up. */
const MAX_REQUESTS_FOR_REVIEW = 10;
/** The roles whose own request is also its first approval. */
const APPROVING_ROLES = ['finance', 'app'];

export interface PaymentRefund {
  readonly payment: Payment;
  readonly refund: Refund;
}

/** A refund whose outcome is unknown still counts, or a second one could pay the same money back again. */
export function refundableMinor(payment: Payment): number {
  const { intent, refunds, disputes, outsideRefunds } = payment;
  if (!wasPaid(payment) || isChargedBack(disputes)) return 0;
  const returnedMinor =
    totalOf(refunds, 'processing', 'refunded') + refundedOutsideMinor(outsideRefunds) + lostMinor(disputes);
  return Math.max(0, intent.amountMinor - returnedMinor);
}

export function getRefund(stream: StreamView, refundId: string): PaymentRefund {
  const refused = findEvent(stream, refundId, 'RefundRefused');
  if (refused) throw refusalOf(refused);
  const first = recall(stream, refundId)[0]?.event;
  const payment = first && 'paymentId' in first ? getPayment(stream, first.paymentId) : undefined;
  const refund = payment?.refunds.find((candidate) => candidate.refundId === refundId);
  if (!payment || !refund) throw notFound('refund');
  return { payment, refund };
}

function refusalOf({
  code,
  refundableMinor,
  currency,
}: {
  code: RefundRefusalCode;
  refundableMinor: number;
  currency: string;
}): Refusal {
  const messages: Record<RefundRefusalCode, string> = {
    payment_not_refundable: 'The payment has not been paid, so it cannot be refunded.',
    payment_disputed: "The user's bank has taken the payment back, so it cannot be refunded until the dispute closes.",
    refund_exceeds_payment: `Only ${formatMoney({ amountMinor: refundableMinor, currency })} of the payment is left to refund.`,
    too_many_refunds: 'The payment has had too many refund requests.',
  };
  return new Refusal('conflict', code, messages[code], { refundableMinor });
}

function faultOfRefund(payment: Payment, amountMinor: number): RefundRefusalCode | undefined {
  if (!wasPaid(payment)) return 'payment_not_refundable';
  if (isChargedBack(payment.disputes)) return 'payment_disputed';
  return amountMinor > refundableMinor(payment) ? 'refund_exceeds_payment' : undefined;
}

/** The threshold applies to all of a payment's refunds together, so that splitting a refund does not avoid it. */
export function approvalsNeeded(payment: Payment, amountMinor: number, { currencies }: PaymentPolicy): number {
  const limits = currencies[payment.intent.currency];
  const thresholdMinor = limits?.refundApprovalAboveMinor ?? limits?.singleMinor ?? 0;
  return totalOf(payment.refunds, 'processing', 'refunded') + amountMinor > thresholdMinor ? 2 : 1;
}

export interface RefundRequest {
  readonly refundId: string;
  readonly paymentId: string;
  readonly amountMinor: number;
  readonly fingerprint: string;
  readonly sealedReason: string;
  readonly requestedBy: Actor;
  readonly task?: TaskClaim;
  readonly policy: PolicyVersion<PaymentPolicy>;
}

function hasTerms(first: HistoryEvent, paymentId: string, amountMinor: number): boolean {
  if (first.type === 'RefundRefused') return first.refusedFor === paymentId && first.amountMinor === amountMinor;
  return 'requestedBy' in first && first.paymentId === paymentId && first.amountMinor === amountMinor;
}

export const requestRefund: Decider<RefundRequest, RefundEvent | RetryEvent> = {
  name: 'RequestRefund',
  restore: restoringPolicy(PAYMENT_POLICY),
  prefetch: ({ refundId, paymentId }) => [refundId, paymentId],
  decide(stream, { refundId, paymentId, amountMinor, fingerprint, sealedReason, requestedBy, task, policy }) {
    checkTask(stream, task);
    const payment = getPayment(stream, paymentId);
    const earlier = recall(stream, refundId)[0]?.event;
    if (earlier) {
      // Without the user's key, or for a recovered refund, there is no fingerprint, and a retry is known by its terms alone.
      const first = 'fingerprint' in earlier ? earlier.fingerprint : undefined;
      const isRetry =
        isErased(stream) || first === '' ? hasTerms(earlier, paymentId, amountMinor) : first === fingerprint;
      return isRetry ? [] : keyReused();
    }

    const money = { amountMinor, currency: payment.intent.currency };
    const approves = APPROVING_ROLES.includes(requestedBy.role);
    const isFull = payment.refunds.length >= (approves ? MAX_REFUNDS : MAX_REQUESTS_FOR_REVIEW);
    const code = faultOfRefund(payment, amountMinor) ?? (isFull ? 'too_many_refunds' : undefined);
    // Recorded, so that a retry of a refused refund cannot succeed later, when its sender has given up on it.
    if (code)
      return [
        {
          type: 'RefundRefused',
          refundId,
          fingerprint,
          refusedFor: paymentId,
          ...money,
          code,
          refundableMinor: refundableMinor(payment),
        },
      ];

    const about = { paymentId, refundId, ...money };
    const terms = { fingerprint, sealedReason, requestedBy };
    if (approves && approvalsNeeded(payment, amountMinor, policy.document) === 1)
      return [{ type: 'RefundRequested', ...about, ...terms, keepsTransfer: keepsTransfer(payment) }];
    const proposed: RefundEvent = { type: 'RefundProposed', ...about, ...terms };
    return approves ? [proposed, { type: 'RefundApproved', ...about, by: requestedBy }] : [proposed];
  },
};

function aboutRefund({
  paymentId,
  refundId,
  amountMinor,
  currency,
}: Refund): Pick<Refund, 'paymentId' | 'refundId' | 'amountMinor' | 'currency'> {
  return { paymentId, refundId, amountMinor, currency };
}

const notWaiting = ({ status }: Refund): Refusal =>
  new Refusal('conflict', 'refund_not_pending', `The refund is not waiting for approval: it is ${status}.`);

/** A request that waits reserves nothing, so what is left to refund is checked again here. */
export const approveRefund: Decider<
  { refundId: string; by: Actor; policy: PolicyVersion<PaymentPolicy> },
  RefundEvent
> = {
  name: 'ApproveRefund',
  restore: restoringPolicy(PAYMENT_POLICY),
  prefetch: ({ refundId }) => [refundId],
  decide(stream, { refundId, by, policy }) {
    const { payment, refund } = getRefund(stream, refundId);
    const again = refund.approvedBy.some(({ id }) => id === by.id);
    if (refund.status !== 'needs_approval') return again && refund.status !== 'declined' ? [] : notWaiting(refund);
    if (again)
      return new Refusal(
        'forbidden',
        'second_principal_required',
        'You have approved this refund. Another principal has to as well.',
      );
    const code = faultOfRefund(payment, refund.amountMinor);
    if (code) return refusalOf({ code, refundableMinor: refundableMinor(payment), currency: refund.currency });

    const approved: RefundEvent = { type: 'RefundApproved', ...aboutRefund(refund), by };
    const enough = refund.approvedBy.length + 1 >= approvalsNeeded(payment, refund.amountMinor, policy.document);
    const requested: RefundEvent = {
      type: 'RefundRequested',
      ...aboutRefund(refund),
      keepsTransfer: keepsTransfer(payment),
    };
    return enough ? [approved, requested] : [approved];
  },
};

export const declineRefund: Decider<{ refundId: string }, RefundEvent> = {
  name: 'DeclineRefund',
  prefetch: ({ refundId }) => [refundId],
  decide(stream, { refundId }) {
    const { refund } = getRefund(stream, refundId);
    if (refund.status === 'declined') return [];
    return refund.status === 'needs_approval'
      ? [{ type: 'RefundDeclined', ...aboutRefund(refund) }]
      : notWaiting(refund);
  },
};

/** Finance needs the reason to judge a request. It is sealed content, so who read it is recorded first. */
export const readRefundReason: Decider<{ refundId: string }, RefundReasonRead> = {
  name: 'ReadRefundReason',
  prefetch: ({ refundId }) => [refundId],
  decide: (stream, { refundId }) => [
    { type: 'RefundReasonRead', refundId: getRefund(stream, refundId).refund.refundId },
  ],
};

/** How a stopped refund fails once its provider has no trace of it. */
export const REFUND_NOT_MADE: Failed = { status: 'failed', code: 'refund_not_made' };

/** Ends the retries of a refund that its provider has not accepted. It stays counted until the provider has been asked. */
export const stopRefund: Decider<{ refundId: string; overdue?: boolean }, PaymentEvent> = {
  name: 'StopRefund',
  urgent: true,
  prefetch: ({ refundId }) => [refundId],
  decide(stream, { refundId, overdue }) {
    const { payment, refund } = getRefund(stream, refundId);
    if (refund.stoppedAt !== undefined) return [];
    const obstacle = obstacleToStopping(payment, refund);
    if (obstacle !== undefined) return overdue ? [] : new Refusal('conflict', 'refund_not_cancellable', obstacle);
    const stopped: RefundEvent = { type: 'RefundStopped', ...aboutRefund(refund) };
    const { paymentId } = refund;
    return overdue ? [stopped, { type: 'AlertRaised', paymentId, refundId, code: 'refund_overdue' }] : [stopped];
  },
};

function obstacleToStopping({ redeemed }: Payment, { status, providerRef }: Refund): string | undefined {
  if (status !== 'processing') return `Only a refund that is processing can be cancelled, and this one is ${status}.`;
  if (redeemed) return "The host's checkout makes this refund, and ends it by reporting its outcome.";
  return providerRef === undefined ? undefined : 'The provider has accepted the refund, and will say how it ends.';
}

/**
 * The events for a refund's outcome. A refund can fail after it has succeeded. It can succeed after it has failed only if
 * it was stopped, and then turns up at its provider after all.
 */
export function refundEvents(refund: Refund, outcome: ProviderOutcome): PaymentEvent[] {
  const { status, paymentId, refundId } = refund;
  const about = aboutRefund(refund);
  const alert = (code: AlertCode): PaymentEvent => ({ type: 'AlertRaised', paymentId, refundId, code });
  const isStopped = refund.stoppedAt !== undefined;
  const turnedUp = isStopped && refund.failureCode === REFUND_NOT_MADE.code && outcome.providerRef !== undefined;
  if (outcome.status === 'failed') {
    const { code, transferReversed, providerRef } = outcome;
    const failed: RefundEvent = { type: 'RefundFailed', ...about, code, transferReversed };
    // A look-up that found nothing may have stalled, and the refund has been made since.
    if (isStopped && code === REFUND_NOT_MADE.code && refund.providerRef !== undefined) return [];
    if (status === 'refunded') return [failed, alert('late_refund_failure')];
    if (status !== 'processing' && !turnedUp) return [];
    return providerRef === undefined ? [failed] : [failed, alert('pending_refund_failure')];
  }
  if (outcome.status === 'succeeded') {
    const { providerRef } = outcome;
    const refunded: RefundEvent = { type: 'Refunded', ...about, providerRef, keepsTransfer: refund.keepsTransfer };
    if (turnedUp) return [refunded, alert('late_success')];
    return status === 'processing' ? [refunded] : [];
  }
  if (status !== 'processing') return [];
  const isNews =
    refund.unknownSince === undefined || (refund.providerRef ?? outcome.providerRef) !== refund.providerRef;
  return isNews ? [{ type: 'RefundUnknown', ...about, code: outcome.code, providerRef: outcome.providerRef }] : [];
}

export const recordRefund: Decider<{ refundId: string; outcome: ProviderOutcome }, PaymentEvent> = {
  name: 'RecordRefund',
  urgent: true,
  prefetch: ({ refundId }) => [refundId],
  decide: (stream, { refundId, outcome }) => refundEvents(getRefund(stream, refundId).refund, outcome),
};
