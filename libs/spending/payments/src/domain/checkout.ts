import type { Decider } from '#core/ledger';
import { sameMoney } from '#core/money';
import { restoringFacts } from '#context/policy';
import type { Failed, Succeeded } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { SECOND_MS } from '#core/time';
import type { Shown } from './confirm.js';
import type { ExecutionEvent, PaymentEvent } from './events.js';
import { chargeEvents, isStopped } from './execution.js';
import { getPayment } from './history.js';
import { type Payment, wasPaid } from './payment.js';
import { PAYMENT_POLICY } from './policy.js';
import { getRefund, refundEvents } from './refunds.js';
import type { Facts } from './rules.js';

// The host's own checkout: we authorize, it redeems the authorization once, charges, and reports.

export function isExternal(payment: Payment): boolean {
  return payment.authorization?.redeemBy !== undefined;
}

const notExternal = (): Refusal =>
  new Refusal('conflict', 'payment_not_external', "The payment has no authorization for the host's checkout.");

/** Why the authorization cannot be redeemed now, if it cannot. */
export function faultOfAuthorization(payment: Payment, now: number): Refusal | undefined {
  const redeemBy = payment.authorization?.redeemBy;
  if (redeemBy === undefined) return notExternal();
  if (payment.redeemed)
    return new Refusal('conflict', 'authorization_used', 'The authorization has already been redeemed. Do not charge.');
  if (payment.status === 'processing' && now < redeemBy) return undefined;
  return new Refusal(
    'conflict',
    'authorization_expired',
    'The authorization has expired or was cancelled. Do not charge.',
  );
}

export interface Redemption {
  readonly paymentId: string;
  /** What the host is about to charge. */
  readonly charge: Shown;
  /** Derived from the idempotency key, so that a host that lost the reply can ask again. */
  readonly redemption: string;
  readonly facts: Facts;
}

export const redeemAuthorization: Decider<Redemption, ExecutionEvent> = {
  name: 'RedeemAuthorization',
  restore: restoringFacts(PAYMENT_POLICY),
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId, charge, redemption, facts }) {
    const payment = getPayment(stream, paymentId);
    if (charge.merchantId !== payment.intent.merchantId || !sameMoney(charge, payment.intent)) {
      return new Refusal(
        'conflict',
        'authorization_mismatch',
        'The authorization is for another merchant or amount. Do not charge.',
      );
    }
    if (payment.redeemed?.redemption === redemption && payment.status === 'processing') return [];
    const fault = faultOfAuthorization(payment, stream.now);
    if (fault) return fault;
    if (isStopped(stream, payment, facts))
      return [{ type: 'PaymentCancelled', paymentId, cause: 'stopped_before_charging' }];
    return [
      {
        type: 'AuthorizationRedeemed',
        paymentId,
        redemption,
        reportBy: stream.now + facts.policy.document.external.reportSeconds * SECOND_MS,
      },
    ];
  },
};

export const reportCharge: Decider<{ paymentId: string; outcome: Succeeded | Failed }, ExecutionEvent> = {
  name: 'ReportCharge',
  urgent: true,
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId, outcome }) {
    const payment = getPayment(stream, paymentId);
    if (!isExternal(payment)) return notExternal();
    if (!payment.redeemed)
      return new Refusal('conflict', 'authorization_not_redeemed', 'Redeem the authorization before charging it.');
    if (wasPaid(payment) && (outcome.status === 'failed' || outcome.providerRef !== payment.providerRef)) {
      return new Refusal('conflict', 'outcome_conflict', 'Another charge has already been reported for this payment.');
    }
    return chargeEvents(payment, outcome);
  },
};

export const reportRefund: Decider<{ refundId: string; outcome: Succeeded | Failed }, PaymentEvent> = {
  name: 'ReportRefund',
  urgent: true,
  prefetch: ({ refundId }) => [refundId],
  decide(stream, { refundId, outcome }) {
    const { payment, refund } = getRefund(stream, refundId);
    if (!isExternal(payment)) return notExternal();
    if (refund.requestedAt === undefined)
      return new Refusal('conflict', 'refund_not_approved', 'The refund has not been approved.');
    if (refund.status === 'failed' && outcome.status === 'succeeded') {
      return new Refusal('conflict', 'outcome_conflict', 'The refund was reported as failed. Request a new one.');
    }
    return refundEvents(refund, outcome);
  },
};

/** When the host next owes us something for the payment. */
export function checkoutDueAt({ authorization, redeemed, unknownSince }: Payment): number | undefined {
  return unknownSince === undefined ? (redeemed?.reportBy ?? authorization?.redeemBy) : undefined;
}

/** An unredeemed authorization is cancelled. For a redeemed one only the host knows the outcome, so it stays counted. */
export const lapseAuthorization: Decider<{ paymentId: string }, ExecutionEvent> = {
  name: 'LapseAuthorization',
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId }) {
    const payment = getPayment(stream, paymentId);
    if (payment.status !== 'processing' || stream.now < (checkoutDueAt(payment) ?? Infinity)) return [];
    if (!payment.redeemed) return [{ type: 'PaymentCancelled', paymentId, cause: 'authorization_not_redeemed' }];
    return [
      { type: 'ExecutionUnknown', paymentId, code: 'not_reported' },
      { type: 'AlertRaised', paymentId, code: 'outcome_not_reported' },
    ];
  },
};
