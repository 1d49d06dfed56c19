import { profileSlice } from '#context/directory';
import type { Actor, Decider, StreamView } from '#core/ledger';
import { type Money, sameMoney } from '#core/money';
import { EXTERNAL_PROVIDER, type Purchase, type Route, type Succeeded, type Unknown } from '#spending/providers';
import { DAY_MS, periodAt } from '#core/time';
import type { Intent, PaymentEvent, PaymentRecovered } from './events.js';
import { chargeEvents } from './execution.js';
import { findPayment, lostKey } from './history.js';
import { alertOnce, refundNewsEvents } from './news.js';
import { evolvePayment, type Payment, wasPaid } from './payment.js';
import { UNKNOWN_PARTY } from './recent.js';
import { spendingSlice } from './spending.js';
import { type Window, windowAt } from './windows.js';

// After a restore or a failover, what the log lost of a payment is written again from the provider's record of it.

/** Money that a provider has moved, or is moving. */
interface Movement extends Money {
  readonly paymentId: string;
  readonly providerRef: string;
  readonly outcome: Succeeded | Unknown;
}

export interface FoundCharge extends Movement {
  readonly chargedAt: number;
  readonly purchase: Purchase;
  readonly route: Route;
  readonly sandbox: boolean;
}

/** The charge's own day or month, or the open one if it still counts there. */
function windowOf(stream: StreamView, chargedAt: number, unit: 'day' | 'month'): Window {
  const { profile } = stream.state(profileSlice);
  const timeZone = profile?.timeZone ?? 'UTC';
  const { date, endsAt } = periodAt(chargedAt, timeZone, unit);
  const last = stream.state(spendingSlice)[unit].window;
  // A user who was lost too has no known zone, and in theirs the day may not be over.
  const stillCounts = stream.now < endsAt || (!profile && stream.now < chargedAt + DAY_MS);
  return stillCounts ? windowAt(stream.now, last, timeZone, unit) : { date, endsAt, timeZone };
}

function intentFrom({ paymentId, amountMinor, currency, purchase }: FoundCharge): Intent {
  const { agentId = UNKNOWN_PARTY, merchantId = UNKNOWN_PARTY, reference, quoteId } = purchase;
  return { paymentId, agentId, merchantId, amountMinor, currency, reference, quoteId };
}

/** The events that take a payment which the log lacks, or has as never authorized, to where it could be charged. */
function lostAuthorization(stream: StreamView, charge: FoundCharge, known: Payment | undefined): PaymentEvent[] {
  const { paymentId, route, sandbox, chargedAt } = charge;
  const intent = known?.intent ?? intentFrom(charge);
  const recovered: PaymentRecovered = {
    type: 'PaymentRecovered',
    ...intent,
    route,
    sandbox,
    day: windowOf(stream, chargedAt, 'day'),
    month: windowOf(stream, chargedAt, 'month'),
    redeemBy: route.provider === EXTERNAL_PROVIDER ? chargedAt : undefined,
    chargedAt,
    requestLost: !known,
    counted: stream.recall(lostKey(paymentId)).length > 0,
  };
  const language = stream.state(profileSlice).profile?.language ?? 'en';
  return known ? [recovered] : [{ type: 'IntentRecorded', ...intent, fingerprint: '', language }, recovered];
}

/** Makes a lost charge a payment like any other: it holds its order, counts against the limits, and can be refunded. */
export const recoverPayment: Decider<FoundCharge, PaymentEvent> = {
  name: 'RecoverPayment',
  prefetch: ({ paymentId }) => [paymentId, lostKey(paymentId)],
  decide(stream, charge) {
    const { paymentId, outcome, route } = charge;
    const known = findPayment(stream, paymentId);
    if (known && wasPaid(known)) return [];
    if (known && !sameMoney(known.intent, charge)) {
      // The provider has used this id for the other amount, so no payment can be charged under it any more.
      const isOpen = known.status === 'needs_confirmation' || known.status === 'processing';
      const ending: PaymentEvent[] = isOpen ? [{ type: 'PaymentCancelled', paymentId }] : [];
      return [...ending, ...alertOnce(stream, charge, 'charged_other_amount')];
    }
    // A retry just after a failover may have been routed to another provider, where it has since ended unpaid.
    const events =
      known?.authorization?.route.provider === route.provider ? [] : lostAuthorization(stream, charge, known);
    if (route.provider === EXTERNAL_PROVIDER && !known?.redeemed)
      events.push({ type: 'AuthorizationRedeemed', paymentId, redemption: '', reportBy: stream.now });
    const context = { at: stream.now, traceId: '' };
    const payment = events.reduce((before, event) => evolvePayment(before, event, context), known);
    return payment ? [...events, ...chargeEvents(payment, outcome)] : [];
  },
};

export interface FoundRefund extends Movement {
  /** Absent when the provider does not say, or when we did not ask for the refund. */
  readonly refundId?: string;
  readonly keepsTransfer?: true;
  readonly recoveredBy: Actor;
}

/** Records a lost refund, so that the same money cannot be paid back again. */
export const recoverRefund: Decider<FoundRefund, PaymentEvent> = {
  name: 'RecoverRefund',
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { recoveredBy, keepsTransfer, ...found }) {
    const { paymentId, refundId, providerRef, amountMinor, currency, outcome } = found;
    const payment = findPayment(stream, paymentId);
    if (!payment || !wasPaid(payment)) return [];
    const known = payment.refunds.find((refund) => refund.refundId === refundId);
    const isUnsent = !known || (known.status === 'needs_approval' && sameMoney(known, found));
    if (refundId === undefined || !isUnsent) return refundNewsEvents(payment, { kind: 'refund', ...found });
    const about = { paymentId, refundId, amountMinor, currency };
    const terms = known ? {} : { fingerprint: '', sealedReason: '', requestedBy: recoveredBy };
    return [
      { type: 'RefundRequested', ...about, ...terms, keepsTransfer },
      outcome.status === 'succeeded'
        ? { type: 'Refunded', ...about, providerRef, keepsTransfer }
        : { type: 'RefundUnknown', ...about, code: outcome.code, providerRef },
    ];
  },
};
