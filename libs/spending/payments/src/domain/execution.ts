import { isVoid, profileOf } from '#context/directory';
import type { Decider, StreamView } from '#core/ledger';
import type { ChargeOutcome } from '#spending/providers';
import { DAY_MS, MINUTE_MS } from '#core/time';
import { controlsSlice } from './controls.js';
import type { ExecutionEvent } from './events.js';
import { getPayment } from './history.js';
import { type Payment, wasPaid } from './payment.js';
import type { EndingCode } from './reasons.js';
import type { Facts } from './rules.js';

/** A charge is not sent later than this, because the user may have paid another way. It is looked up or cancelled. */
const FRESH_MS = 10 * MINUTE_MS;
/** The time allowed instead when the provider has sent the user to a page, such as 3-D Secure, to finish. */
const FRESH_FOR_ACTION_MS = DAY_MS;

/** Whether something that stops new payments also stops this one, which is authorized but perhaps not charged. */
export function isStopped(
  stream: StreamView,
  { intent, authorizedAt = 0 }: Payment,
  { agent, merchant, voidBefore }: Pick<Facts, 'agent' | 'merchant' | 'voidBefore'>,
): boolean {
  if (isVoid(authorizedAt, { voidBefore })) return true;
  const { frozen, merchants } = stream.state(controlsSlice);
  const blocked = merchant?.blocked === true || merchants.get(intent.merchantId) === 'blocked';
  return frozen || blocked || !profileOf(stream).paymentsEnabled || agent?.enabled !== true;
}

/** Why recovery must not send the charge again, if it must not. */
export function causeToCancel(stream: StreamView, payment: Payment, facts: Facts): EndingCode | undefined {
  if (isStopped(stream, payment, facts)) return 'stopped_before_charging';
  const freshMs = payment.actionUrl === undefined ? FRESH_MS : FRESH_FOR_ACTION_MS;
  return stream.now >= (payment.authorizedAt ?? 0) + freshMs ? 'not_charged_in_time' : undefined;
}

/** The events for a charge's outcome. Repeated and reordered outcomes are harmless, since success outranks the rest. */
export function chargeEvents(payment: Payment, outcome: ChargeOutcome, cause?: EndingCode): ExecutionEvent[] {
  const { intent, authorization, status } = payment;
  const { paymentId, agentId, merchantId, amountMinor, currency, mandateId } = intent;
  if (!authorization || wasPaid(payment)) return [];
  if (outcome.status === 'succeeded') {
    const { route, sandbox } = authorization;
    const { providerRef } = outcome;
    const executed: ExecutionEvent = {
      type: 'Executed',
      paymentId,
      agentId,
      merchantId,
      amountMinor,
      currency,
      mandateId,
      provider: route.provider,
      providerRef,
      sandbox,
      destination: route.destination,
    };
    return status === 'processing' ? [executed] : [executed, { type: 'AlertRaised', paymentId, code: 'late_success' }];
  }
  if (status !== 'processing') return [];
  switch (outcome.status) {
    case 'failed':
      return [{ type: 'ExecutionFailed', paymentId, code: outcome.code }];
    case 'cancelled':
      return [{ type: 'PaymentCancelled', paymentId, cause: cause ?? 'stopped_before_charging' }];
    case 'prepared':
      // The first to be recorded is the only one that anyone goes on to confirm.
      return payment.providerRef === undefined
        ? [{ type: 'ChargePrepared', paymentId, providerRef: outcome.providerRef }]
        : [];
    case 'unknown': {
      const { code, providerRef, actionUrl, collecting } = outcome;
      const isNews =
        payment.unknownSince === undefined ||
        (collecting ?? payment.collecting) !== payment.collecting ||
        (actionUrl ?? payment.actionUrl) !== payment.actionUrl ||
        (payment.providerRef ?? providerRef) !== payment.providerRef;
      return isNews ? [{ type: 'ExecutionUnknown', paymentId, code, providerRef, actionUrl, collecting }] : [];
    }
  }
}

interface ChargeReport {
  readonly paymentId: string;
  readonly outcome: ChargeOutcome;
  /** The provider's id for the charge that the outcome is about, if it had one. */
  readonly about?: string;
  readonly cause?: EndingCode;
}

export const recordCharge: Decider<ChargeReport, ExecutionEvent> = {
  name: 'RecordCharge',
  urgent: true,
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId, outcome, about, cause }) {
    const payment = getPayment(stream, paymentId);
    // Another instance has since prepared the charge that counts, and may be confirming it right now.
    const superseded =
      outcome.status !== 'succeeded' && payment.providerRef !== undefined && payment.providerRef !== about;
    return superseded ? [] : chargeEvents(payment, outcome, cause);
  },
};
