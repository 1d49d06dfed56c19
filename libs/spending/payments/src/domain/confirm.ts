import { type Factor, lackOfFactor } from '#context/identity';
import type { Decider, StreamView } from '#core/ledger';
import { type Money, sameMoney } from '#core/money';
import { restoringFacts } from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import type { TaskRef } from '#context/tasks';
import { authorize } from './authorize.js';
import { type ControlEvent, controlsSlice } from './controls.js';
import type { Intent, PaymentEvent } from './events.js';
import { getPayment } from './history.js';
import { isOfTask } from './in-task.js';
import { alreadyCharged } from './lost-charges.js';
import { paymentHoldingOrder } from './order-numbers.js';
import { isOfferOpen, type Payment, statusAt } from './payment.js';
import { PAYMENT_POLICY } from './policy.js';
import { orderTaken } from './propose.js';
import { isRejection, type Reason, type Tier, tierOf } from './reasons.js';
import { type Facts, judge } from './rules.js';

/** What was on the user's screen. */
export interface Shown extends Money {
  readonly merchantId: string;
}

export interface Confirmation {
  readonly paymentId: string;
  readonly shown: Shown;
  readonly factor?: Factor;
  /** The id of the payment to make, should this confirmation add the merchant of a rejected one. */
  readonly followerId: string;
  readonly facts: Facts;
}

function notPending(payment: Payment, now: number): Refusal {
  const paymentStatus = statusAt(payment, now);
  const { followedBy } = payment;
  // "It is rejected" alone would tell a client that lost the first reply that no money had moved.
  const detail =
    followedBy === undefined
      ? `The payment is not waiting for an answer: it is ${paymentStatus}.`
      : `The user has already confirmed this, and it went on as the payment ${followedBy}.`;
  return new Refusal('conflict', 'payment_not_pending', detail, { paymentStatus, followedBy });
}

/** Why the payment cannot be confirmed as shown, whatever factor comes with it. */
export function faultOfConfirmation(stream: StreamView, payment: Payment, shown: Shown): Refusal | undefined {
  const { intent } = payment;
  // Once the merchant is on the user's list, other offers for it lapse: they are mostly retries of the one taken.
  const offered = isOfferOpen(payment, stream.now) && !stream.state(controlsSlice).merchants.has(intent.merchantId);
  if (!offered && statusAt(payment, stream.now) !== 'needs_confirmation') return notPending(payment, stream.now);
  // An earlier payment for the order, which had failed when this one was proposed, may have gone through after all.
  const existing = paymentHoldingOrder(stream, intent);
  if (existing) return orderTaken(existing);
  if (shown.merchantId === intent.merchantId && sameMoney(shown, intent)) return undefined;
  return new Refusal(
    'conflict',
    'confirmation_mismatch',
    'The amount, currency or merchant is not that of the payment.',
  );
}

export const confirmPayment: Decider<Confirmation, PaymentEvent | ControlEvent> = {
  name: 'ConfirmPayment',
  restore: restoringFacts(PAYMENT_POLICY),
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, confirmation) {
    const { paymentId, shown, factor, facts } = confirmation;
    const payment = getPayment(stream, paymentId);
    const paidAs = payment.status === 'rejected' ? confirmation.followerId : paymentId;
    const fault = alreadyCharged(stream, paidAs, facts) ?? faultOfConfirmation(stream, payment, shown);
    if (fault) return fault;
    if (payment.status === 'rejected') return addMerchantAndPay(stream, payment, confirmation);

    const reasons = judge(stream, payment.intent, facts, 'confirmation');
    const tier = tierOf(reasons) === 'strong' ? 'strong' : payment.tier;
    return (
      (tier === 'strong' ? lackOfFactor(stream, factor) : undefined) ??
      confirmed(stream, payment.intent, tier, mergedReasons(payment, reasons), confirmation)
    );
  },
};

/** A rejection is final, since the agent may have acted on it. So the payment that is made is a new one. */
function addMerchantAndPay(
  stream: StreamView,
  rejected: Payment,
  confirmation: Confirmation,
): (PaymentEvent | ControlEvent)[] | Refusal {
  const { paymentId, followerId, factor, facts } = confirmation;
  const intent = { ...rejected.intent, paymentId: followerId };
  const reasons = mergedReasons(rejected, judge(stream, intent, facts, 'confirmation_adding_merchant'));
  return (
    lackOfFactor(stream, factor) ?? [
      { type: 'MerchantOfferClosed', paymentId, followedBy: followerId },
      { type: 'MerchantChosen', merchantId: intent.merchantId, choice: 'allowed' },
      {
        type: 'IntentRecorded',
        ...intent,
        fingerprint: rejected.fingerprint,
        language: rejected.language,
        follows: paymentId,
      },
      ...confirmed(stream, intent, 'strong', reasons, confirmation),
    ]
  );
}

/** Lists the present rejections, then the reasons why the user was asked, then any that have come up since. */
function mergedReasons({ reasons: before }: Payment, now: readonly Reason[]): Reason[] {
  const asked = before.filter((reason) => !isRejection(reason));
  const since = now.filter((reason) => !isRejection(reason) && !asked.some(({ code }) => code === reason.code));
  return [...now.filter(isRejection), ...asked, ...since];
}

/** The events by which a confirmed payment is authorized, or rejected if a rule now stops it. */
export function confirmed(
  stream: StreamView,
  intent: Intent,
  tier: Tier,
  reasons: readonly Reason[],
  { factor, facts }: Pick<Confirmation, 'factor' | 'facts'>,
): PaymentEvent[] {
  const { paymentId } = intent;
  const outcome: PaymentEvent[] = reasons.some(isRejection)
    ? [{ type: 'PaymentRejected', paymentId, tier, reasons }]
    : authorize(stream, intent, { tier, reasons }, facts);
  return [{ type: 'PaymentConfirmed', paymentId, factor }, ...outcome];
}

/** The user declines; the orchestrator cancels, and an agent its own task's. Repeating either is harmless. */
export const withdrawPayment: Decider<
  { paymentId: string; as: 'declined' | 'cancelled'; task?: TaskRef },
  PaymentEvent
> = {
  name: 'WithdrawPayment',
  urgent: true,
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId, as, task }) {
    const payment = getPayment(stream, paymentId);
    if (task && !isOfTask(stream, payment, task)) return notFound('payment');
    if (payment.status === as) return [];
    if (isOfferOpen(payment, stream.now)) return [{ type: 'MerchantOfferClosed', paymentId }];
    if (statusAt(payment, stream.now) === 'needs_confirmation')
      return [{ type: as === 'declined' ? 'PaymentDeclined' : 'PaymentCancelled', paymentId }];
    // Nobody can charge an external authorization until they have redeemed it.
    const unredeemed =
      payment.status === 'processing' && payment.authorization?.redeemBy !== undefined && !payment.redeemed;
    return unredeemed
      ? [{ type: 'PaymentCancelled', paymentId, cause: 'stopped_before_charging' }]
      : notPending(payment, stream.now);
  },
};

export const expireConfirmation: Decider<{ paymentId: string }, PaymentEvent> = {
  name: 'ExpireConfirmation',
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId }) {
    const payment = getPayment(stream, paymentId);
    return payment.status !== statusAt(payment, stream.now) ? [{ type: 'ConfirmationExpired', paymentId }] : [];
  },
};
