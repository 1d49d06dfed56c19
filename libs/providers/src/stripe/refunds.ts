import type Stripe from 'stripe';
import type { Outcome, RefundOrder } from '../provider.js';
import { NoAnswer } from '../remote.js';
import { answer, marked, ourIds, PAGE_SIZE, scan, TurnedDown, turnedDown } from './api.js';
import { intentOf, weightiest } from './intents.js';
import { checkUnits, toUnits } from './units.js';

/** Far below the 24 hours for which Stripe remembers a key. */
const MAX_LOOK_AGE_MS = 10 * 60_000;

export function refundOutcome({ id: providerRef, status, failure_reason: reason }: Stripe.Refund): Outcome {
  if (status === 'succeeded') return { status, providerRef };
  if (status === 'failed' || status === 'canceled') return { status: 'failed', code: reason ?? `refund_${status}` };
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

/** The look finds an attempt whose key has expired, and the key covers any attempt made since the look. */
export async function refund(stripe: Stripe, order: RefundOrder): Promise<Outcome> {
  const { refundId, charge } = order;
  const money = { amountMinor: order.amountMinor, currency: charge.currency };
  const unfit = checkUnits(money);
  if (unfit) return unfit;

  const lookedAt = Date.now();
  const earlier = await refundOf(stripe, order);
  if (earlier) return refundOutcome(earlier);
  const intent = await intentId(stripe, order);
  if (intent === undefined) throw new NoAnswer('charge_not_found');
  if (Date.now() - lookedAt > MAX_LOOK_AGE_MS) throw new NoAnswer('stalled');

  const params: Stripe.RefundCreateParams = {
    payment_intent: intent,
    amount: toUnits(money),
    metadata: marked({ paymentId: charge.paymentId, refundId }),
    // Without this the merchant keeps the money and the refund comes out of ours.
    ...(charge.route.destination ? { reverse_transfer: true } : {}),
  };
  const made = await answer(stripe.refunds.create(params, { idempotencyKey: refundId })).catch(turnedDown);
  if (!(made instanceof TurnedDown)) return refundOutcome(made);
  // "Already refunded" may be about this very refund.
  const concurrent = await refundOf(stripe, order);
  return concurrent ? refundOutcome(concurrent) : { status: 'failed', code: made.code };
}
