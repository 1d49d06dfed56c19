import type Stripe from 'stripe';
import { DAY_MS } from '#core/time';
import type { Cancelled, ProviderOutcome, RefundOrder } from '../provider.js';
import { NoAnswer } from '../remote.js';
import { answer, createOnce, marked, ourIds, PAGE_SIZE, scan, TurnedDown } from './api.js';
import { intentOf, weightiest } from './intents.js';
import { checkUnits, toUnits } from './units.js';

/**
 * Stripe may still carry out a request that it answered with a 500. So a missing refund is final only once its key has
 * expired.
 */
const ABSENCE_FINAL_AFTER_MS = DAY_MS;

export function refundOutcome(made: Stripe.Refund): ProviderOutcome {
  const { id: providerRef, status, failure_reason: reason } = made;
  if (status === 'succeeded') return { status, providerRef };
  if (status === 'failed' || status === 'canceled') {
    const transferReversed = made.transfer_reversal ? true : undefined;
    return { status: 'failed', code: reason ?? `refund_${status}`, providerRef, transferReversed };
  }
  return { status: 'unknown', code: status ?? 'pending', providerRef };
}

async function intentId(stripe: Stripe, { charge }: RefundOrder): Promise<string | undefined> {
  return charge.providerRef ?? (await intentOf(stripe, charge))?.id;
}

export async function refundOf(stripe: Stripe, order: RefundOrder): Promise<Stripe.Refund | undefined> {
  if (order.providerRef !== undefined) return answer(stripe.refunds.retrieve(order.providerRef));
  const intent = await intentId(stripe, order);
  if (intent === undefined) return undefined;
  const list = stripe.refunds.list({ payment_intent: intent, limit: PAGE_SIZE });
  return weightiest(await scan(list, (refund) => ourIds(refund).refundId === order.refundId), refundOutcome);
}

export async function refund(stripe: Stripe, order: RefundOrder): Promise<ProviderOutcome> {
  const { refundId, charge, checkedAt } = order;
  const money = { amountMinor: order.amountMinor, currency: charge.currency };
  const unfit = checkUnits(money);
  if (unfit) return unfit;
  const intent = await intentId(stripe, order);
  if (intent === undefined) throw new NoAnswer('charge_not_found');

  const params: Stripe.RefundCreateParams = {
    payment_intent: intent,
    amount: toUnits(money),
    metadata: marked({ paymentId: charge.paymentId, refundId }),
    // Without this the merchant keeps the money and the refund comes out of ours.
    ...(charge.route.destination && !order.keepsTransfer ? { reverse_transfer: true } : {}),
  };
  const made = await createOnce({
    find: () => refundOf(stripe, order),
    create: () => stripe.refunds.create(params, { idempotencyKey: refundId }),
    checkedAt,
  });
  return made instanceof TurnedDown ? { status: 'failed', code: made.code } : refundOutcome(made);
}

export async function cancelRefund(
  stripe: Stripe,
  order: RefundOrder,
  stoppedAt: number,
): Promise<ProviderOutcome | Cancelled> {
  // The time is read before the look-up, which may itself stall.
  const absenceIsFinal = Date.now() > stoppedAt + ABSENCE_FINAL_AFTER_MS;
  const made = await refundOf(stripe, order);
  if (made) return refundOutcome(made);
  return absenceIsFinal ? { status: 'cancelled' } : { status: 'unknown', code: 'not_found' };
}
