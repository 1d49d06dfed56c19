import { profileOf } from '#directory';
import type { Decider, StreamView } from '#ledger';
import { sameMoney } from '#money';
import { restoringFacts } from '#policy';
import { keyReused, Refusal } from '#refusal';
import type { UtteranceUsed } from '#tasks';
import { SECOND_MS } from '#time';
import { checkAmount, type Words } from './amount-check.js';
import { authorize } from './authorize.js';
import type { Intent, PaymentEvent, RetryEvent, Utterance } from './events.js';
import { findEvent, getPayment, orderKeys, recall } from './history.js';
import { type Hearing, isOfTask, proposingTask, standingWords, wordsUsedBy } from './in-task.js';
import { alreadyCharged } from './lost-charges.js';
import { standingPayment } from './orders.js';
import { evolvePayment, type Payment, type PaymentDraft } from './payment.js';
import { PAYMENT_POLICY } from './policy.js';
import { findQuote } from './quotes.js';
import { isRejection, type Reason, tierOf } from './reasons.js';
import { waitingIds, wasJustDeclined } from './recent.js';
import { type Facts, judge } from './rules.js';
import { currentWindow } from './spending.js';

export interface Proposal {
  /** Its `paymentId` derives from the idempotency key. */
  readonly intent: Intent;
  /** A keyed digest of the whole request. */
  readonly fingerprint: string;
  readonly utterance?: Utterance;
  readonly words?: Words;
  /** Shortens the time that the user has to confirm. */
  readonly openSeconds?: number;
  readonly facts: Facts;
  /** When the agent proposes with its task's token. The words are then the task's. */
  readonly hearing?: Hearing;
}

export const proposePayment: Decider<Proposal, PaymentEvent | RetryEvent | UtteranceUsed> = {
  name: 'ProposePayment',
  restore: restoringFacts(PAYMENT_POLICY),
  prefetch: ({ intent }) => [intent.paymentId, ...orderKeys(intent)],
  decide(stream, proposal) {
    const { intent, fingerprint, utterance, hearing } = proposal;
    const { paymentId } = intent;
    const task = hearing && proposingTask(stream, hearing, intent);
    const lost = alreadyCharged(stream, paymentId, proposal.facts);
    if (lost) return lost;
    if (recall(stream, paymentId).length > 0) {
      const first =
        findEvent(stream, paymentId, 'IntentRecorded') ?? findEvent(stream, paymentId, 'IdempotencyKeyBound');
      return first?.fingerprint === fingerprint ? [] : keyReused();
    }

    const standing = standingPayment(stream, intent);
    if (standing) {
      if (hearing && !isOfTask(stream, standing, hearing)) return orderTaken();
      if (!sameMoney(standing.intent, intent) || standing.intent.merchantId !== intent.merchantId)
        return orderTaken(standing);
      return [{ type: 'IdempotencyKeyBound', keyId: paymentId, fingerprint, boundTo: standing.intent.paymentId }];
    }

    const words = task ? standingWords(stream, task, hearing, proposal.words) : proposal.words;
    const check = checkAmount(intent, words);
    const reasons = judge(stream, intent, proposal.facts, 'proposal');
    if (task && evadesDecline(stream, intent, reasons)) reasons.push({ code: 'declined_before' });
    const voucherFails = 'by' in check && reasons.some(({ code }) => code.startsWith(`${check.by}_`));
    const events: PaymentEvent[] = utterance ? [{ type: 'UtteranceRecorded', paymentId, ...utterance }] : [];
    events.push(
      {
        type: 'IntentRecorded',
        ...intent,
        fingerprint,
        language: profileOf(stream).language ?? words?.language ?? 'en',
        taskId: task?.taskId,
      },
      'by' in check && !voucherFails
        ? { type: 'AmountValidated', paymentId, ...check }
        : { type: 'AmountUnverified', paymentId, reason: 'reason' in check ? check.reason : undefined },
      ...conclude(stream, proposal, 'reason' in check ? [check.reason, ...reasons] : reasons),
    );
    return task ? [...events, ...wordsUsedBy(intent, events, task, hearing, words)] : events;
  },
};

/** In a task the order number is the model's, so a new one does not make it another payment than the one just declined. */
function evadesDecline(stream: StreamView, intent: Intent, reasons: readonly Reason[]): boolean {
  const isKnown = reasons.some(({ code }) => code === 'declined_before');
  return !isKnown && wasJustDeclined(stream, { ...intent, reference: undefined });
}

/** The payment that an idempotency key leads to: its own, or the one that it was bound to. */
export function paymentOfKey(stream: StreamView, keyId: string): Payment {
  return getPayment(stream, findEvent(stream, keyId, 'IdempotencyKeyBound')?.boundTo ?? keyId);
}

/** The payment that the proposal would lead to, by the very same decision, with nothing recorded. */
export function foresee(stream: StreamView, proposal: Proposal): Payment {
  const events = proposePayment.decide(stream, proposal);
  if (events instanceof Refusal) throw events;
  let payment: PaymentDraft | undefined;
  for (const event of events) {
    if (event.type === 'IdempotencyKeyBound') return getPayment(stream, event.boundTo);
    if ('paymentId' in event) payment = evolvePayment(payment, event, { at: stream.now, traceId: '' });
  }
  return payment ?? paymentOfKey(stream, proposal.intent.paymentId);
}

/** Without the payment, for a caller who may not know of it. */
export function orderTaken(by?: Payment): Refusal {
  const paymentId = by?.intent.paymentId;
  const detail = by
    ? 'This order number or quote already has a payment, which `paymentId` names. It cannot take this one as well.'
    : 'This order number or quote already has a payment, made outside this task.';
  return new Refusal('conflict', 'reference_conflict', detail, { paymentId });
}

function conclude(stream: StreamView, proposal: Proposal, reasons: Reason[]): PaymentEvent[] {
  const { intent, facts } = proposal;
  const tier = tierOf(reasons);
  const { maxWaiting } = facts.policy.document.confirmation;
  if (tier !== 'auto' && waitingIds(stream).length >= maxWaiting)
    reasons.push({ code: 'too_many_waiting', count: maxWaiting });

  const rejections = reasons.filter(isRejection);
  if (rejections.length > 0) {
    const onlyUnlisted = rejections.every(({ code }) => code === 'merchant_not_listed');
    return [
      {
        type: 'PaymentRejected',
        paymentId: intent.paymentId,
        tier: onlyUnlisted ? 'strong' : tier,
        reasons: [...rejections, ...reasons.filter((reason) => !isRejection(reason))],
        offerUntil: onlyUnlisted ? answerBy(stream, proposal) : undefined,
      },
    ];
  }
  if (tier !== 'auto') {
    return [
      {
        type: 'ConfirmationRequested',
        ...intent,
        tier,
        reasons,
        expiresAt: answerBy(stream, proposal),
        day: currentWindow(stream, 'day'),
      },
    ];
  }
  return authorize(
    stream,
    intent,
    { tier, reasons: [{ code: intent.mandateId === undefined ? 'within_auto_limits' : 'within_mandate' }] },
    facts,
  );
}

/** No later than the quote's own expiry, after which the merchant no longer stands by the price. */
function answerBy(stream: StreamView, { intent, openSeconds = Infinity, facts }: Proposal): number {
  const seconds = Math.min(openSeconds, facts.policy.document.confirmation.openSeconds);
  const quote = intent.quoteId === undefined ? undefined : findQuote(stream, intent.quoteId);
  return Math.min(stream.now + seconds * SECOND_MS, quote?.expiresAt ?? Infinity);
}
