import { profileOf } from '#context/directory';
import type { Decider, StreamView } from '#core/ledger';
import { sameMoney } from '#core/money';
import { restoringFacts } from '#context/policy';
import { keyReused, Refusal } from '#core/refusal';
import type { SealedTurn, Task, UtteranceUsed } from '#context/tasks';
import { SECOND_MS } from '#core/time';
import { authorize } from './authorize.js';
import type { Intent, OrderUsed, PaymentEvent, RetryEvent } from './events.js';
import { findEvent, getPayment, orderKeys, recall } from './history.js';
import { type TaskConversation, isOfTask, proposingTask, unchangedRoot } from './in-task.js';
import { alreadyCharged } from './lost-charges.js';
import { isUnusedThisPeriod } from './mandates.js';
import { checkOrder, checkRenewal, NOTHING_TAKEN, type Order, type OrderCheck } from './order-check.js';
import { paymentHoldingOrder } from './order-numbers.js';
import { usageOfOrder, useOf } from './order-use.js';
import { evolvePayment, type Payment, type PaymentDraft } from './payment.js';
import { PAYMENT_POLICY } from './policy.js';
import { findQuote } from './quotes.js';
import { isRejection, type Reason, tierOf } from './reasons.js';
import { hasUnsettledLike, waitingIds, wasJustDeclined } from './recent.js';
import { checkAmount, wordsAfterUse, type Words, wordsUsedBy } from './rules-1.js';
import { type Facts, judge } from './rules.js';
import { currentWindow } from './spending.js';

export interface Proposal {
  /** Its `paymentId` derives from the idempotency key. */
  readonly intent: Intent;
  /** A keyed digest of the whole request. */
  readonly fingerprint: string;
  /** What the user is shown of their conversation. */
  readonly utterance?: SealedTurn;
  /** Absent when the user has said nothing. */
  readonly order?: Order;
  /** In place of `order`, in a decision that was made under version 1 of the rules. */
  readonly words?: Words;
  /** Shortens the time that the user has to confirm. */
  readonly openSeconds?: number;
  readonly facts: Facts;
  /** Set when the agent proposes with its task's token. The words are then the task's. */
  readonly hearing?: TaskConversation;
}

export const proposePayment: Decider<Proposal, PaymentEvent | RetryEvent | OrderUsed | UtteranceUsed> = {
  name: 'ProposePayment',
  restore: restoringFacts(PAYMENT_POLICY),
  prefetch: ({ intent }) => [intent.paymentId, ...orderKeys(intent)],
  decide(stream, proposal) {
    const { intent, fingerprint, utterance, hearing: conversation } = proposal;
    const { paymentId } = intent;
    const task = conversation && proposingTask(stream, conversation, intent);
    const lost = alreadyCharged(stream, paymentId, proposal.facts);
    if (lost) return lost;
    if (recall(stream, paymentId).length > 0) {
      const first =
        findEvent(stream, paymentId, 'IntentRecorded') ?? findEvent(stream, paymentId, 'IdempotencyKeyBound');
      return first?.fingerprint === fingerprint ? [] : keyReused();
    }

    const existing = paymentHoldingOrder(stream, intent);
    if (existing) {
      if (conversation && !isOfTask(stream, existing, conversation)) return orderTaken();
      if (!sameMoney(existing.intent, intent) || existing.intent.merchantId !== intent.merchantId)
        return orderTaken(existing);
      return [{ type: 'IdempotencyKeyBound', keyId: paymentId, fingerprint, boundTo: existing.intent.paymentId }];
    }

    const root = task && unchangedRoot(stream, task, conversation);
    const { check, used } = (proposal.facts.rules === 1 ? checkUnderRules1 : checkWords)(stream, proposal, root);
    const reasons = judge(stream, intent, proposal.facts, 'proposal');
    if (task && evadesDecline(stream, intent, reasons)) reasons.push({ code: 'declined_before' });
    if (task && 'by' in check && repeatsUnsettled(stream, proposal, reasons))
      reasons.push({ code: 'possible_duplicate' });
    const evidenceFails = 'by' in check && reasons.some(({ code }) => code.startsWith(`${check.by}_`));
    const events: PaymentEvent[] = utterance ? [{ type: 'UtteranceRecorded', paymentId, ...utterance }] : [];
    events.push(
      {
        type: 'IntentRecorded',
        ...intent,
        fingerprint,
        language: profileOf(stream).language ?? (proposal.order ?? proposal.words)?.language ?? 'en',
        taskId: task?.taskId,
      },
      'by' in check && !evidenceFails
        ? { type: 'AmountValidated', paymentId, ...check }
        : { type: 'AmountUnverified', paymentId, reason: 'reason' in check ? check.reason : undefined },
      ...conclude(stream, proposal, 'reason' in check ? [check.reason, ...reasons] : reasons),
    );
    return used ? [...events, ...used(events)] : events;
  },
};

interface WordsCheck {
  readonly check: OrderCheck;
  /** In a task: the record of what the payment uses of the words, given what was decided. */
  readonly used?: (outcome: readonly PaymentEvent[]) => (OrderUsed | UtteranceUsed)[];
}

/** `root` is the task that holds the conversation. Without one, the orchestrator has sent the words with the payment. */
function checkWords(stream: StreamView, { intent, order, hearing: conversation }: Proposal, root?: Task): WordsCheck {
  if (!order)
    return { check: checkRenewal(intent, root ? 'agent' : 'host', isUnusedThisPeriod(stream, intent.mandateId)) };
  const { utteranceId, digest, gists } = conversation ?? {};
  if (!root || utteranceId === undefined || digest === undefined)
    return { check: checkOrder(intent, order, NOTHING_TAKEN) };
  const turn = { taskId: root.taskId, utteranceId, digest, gists };
  const check = checkOrder(intent, order, usageOfOrder(stream, turn, order));
  return { check, used: (outcome) => useOf(stream, intent, { turn, order, fitted: 'by' in check }, outcome) };
}

function checkUnderRules1(
  _: StreamView,
  { intent, words: read, hearing: conversation }: Proposal,
  root?: Task,
): WordsCheck {
  if (!root || !conversation) return { check: checkAmount(intent, read) };
  const words = wordsAfterUse(root, conversation, read);
  return {
    check: checkAmount(intent, words),
    used: (outcome) => wordsUsedBy(intent, outcome, root, conversation, words),
  };
}

/** In a task the order number is the model's, so a new one does not make it another payment than the one just declined. */
function evadesDecline(stream: StreamView, intent: Intent, reasons: readonly Reason[]): boolean {
  const isKnown = reasons.some(({ code }) => code === 'declined_before');
  return !isKnown && wasJustDeclined(stream, { ...intent, reference: undefined });
}

/** A user who says it again while the first payment is still `processing` is impatient, and wants no second one. */
function repeatsUnsettled(stream: StreamView, { intent, order }: Proposal, reasons: readonly Reason[]): boolean {
  const isKnown = reasons.some(({ code }) => code === 'possible_duplicate');
  return !isKnown && order !== undefined && order.quantity === undefined && hasUnsettledLike(stream, intent);
}

/** The payment that an idempotency key leads to: its own, or the one that it was bound to. */
export function paymentOfKey(stream: StreamView, keyId: string): Payment {
  return getPayment(stream, findEvent(stream, keyId, 'IdempotencyKeyBound')?.boundTo ?? keyId);
}

/** The payment that the proposal would lead to, by the very same decision, with nothing recorded. */
export function dryRun(stream: StreamView, proposal: Proposal): Payment {
  const events = proposePayment.decide(stream, proposal);
  if (events instanceof Refusal) throw events;
  let payment: PaymentDraft | undefined;
  for (const event of events) {
    if (event.type === 'IdempotencyKeyBound') return getPayment(stream, event.boundTo);
    if ('paymentId' in event) payment = evolvePayment(payment, event, { at: stream.now, traceId: '' });
  }
  return payment ?? paymentOfKey(stream, proposal.intent.paymentId);
}

/** Refuses a second payment for an order. `by` is left out for a caller who may not know of the first. */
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
