import type Stripe from 'stripe';
import type { ChargeOrder, RefundOrder } from '../provider.js';
import type { ListedRecord, ProviderRecord, RecordPage, RecordQuery } from '../records.js';
import { answer, ifMissing, ourIds, PAGE_SIZE, purchaseOf } from './api.js';
import { intentOf, intentOutcome } from './intents.js';
import { refundOf, refundOutcome } from './refunds.js';
import { fromUnits } from './units.js';

export function intentRecord(intent: Stripe.PaymentIntent): ProviderRecord & { kind: 'charge' } {
  const { paymentId } = ourIds(intent);
  return { kind: 'charge', providerRef: intent.id, paymentId, ...fromUnits(intent), outcome: intentOutcome(intent) };
}

export function refundRecord(refund: Stripe.Refund): ProviderRecord {
  // A refund made in the dashboard carries no metadata, but its payment does.
  const { refundId, paymentId = ourIds(refund.payment_intent).paymentId } = ourIds(refund);
  const outcome = refundOutcome(refund);
  return { kind: 'refund', providerRef: refund.id, paymentId, refundId, ...fromUnits(refund), outcome };
}

export async function lookUp(stripe: Stripe, order: ChargeOrder | RefundOrder): Promise<ProviderRecord | undefined> {
  if ('refundId' in order) {
    const refund = await refundOf(stripe, order).catch(ifMissing);
    return refund && refundRecord(refund);
  }
  const intent = await intentOf(stripe, order).catch(ifMissing);
  return intent && intentRecord(intent);
}

/** A declined attempt or an uncaptured hold took no money, and would look like a duplicate of the charge that did. */
function chargeRecords(charge: Stripe.Charge): ListedRecord[] {
  if (charge.status === 'failed' || !charge.captured) return [];
  const providerRef = typeof charge.payment_intent === 'string' ? charge.payment_intent : charge.id;
  const paid = charge.status === 'succeeded';
  return [
    {
      kind: 'charge',
      providerRef,
      paymentId: ourIds(charge).paymentId,
      ...fromUnits({ amount: paid ? charge.amount_captured : charge.amount, currency: charge.currency }),
      outcome: paid ? { status: 'succeeded', providerRef } : { status: 'unknown', code: 'processing', providerRef },
      ...placeOf(charge),
      ...purposeOf(charge),
    },
  ];
}

function purposeOf({
  metadata,
  transfer_data,
}: Stripe.Charge | Stripe.PaymentIntent): Pick<ListedRecord, 'purchase' | 'destination'> {
  const destination = transfer_data?.destination;
  return {
    purchase: purchaseOf(metadata),
    destination: typeof destination === 'string' ? destination : destination?.id,
  };
}

function placeOf({
  id,
  created,
}: Stripe.Charge | Stripe.Refund | Stripe.PaymentIntent): Pick<ListedRecord, 'statementRef' | 'createdAt'> {
  return { statementRef: id, createdAt: created * 1000 };
}

function keepsTransfer({ payment_intent: intent, transfer_reversal: reversal }: Stripe.Refund): true | undefined {
  return typeof intent === 'object' && intent?.transfer_data && !reversal ? true : undefined;
}

function createdIn(from: number, to: number): Stripe.RangeQueryParam {
  return { gte: Math.ceil(from / 1000), ...(to < Infinity && { lt: Math.ceil(to / 1000) }) };
}

function pageOf<T extends { id: string }>(list: Stripe.ApiList<T>, records: (item: T) => ListedRecord[]): RecordPage {
  return { items: list.data.flatMap(records), nextCursor: list.has_more ? list.data.at(-1)?.id : undefined };
}

/** Charges rather than intents: a charge is dated when the money moved, and older integrations make no intents. */
export async function list(stripe: Stripe, { kind, from, to, cursor }: RecordQuery): Promise<RecordPage> {
  const created = createdIn(from, to);
  const params = { created, limit: PAGE_SIZE, starting_after: cursor };
  if (kind === 'charge') return pageOf(await answer(stripe.charges.list(params)), chargeRecords);
  const refunds = await answer(stripe.refunds.list({ ...params, expand: ['data.payment_intent'] }));
  return pageOf(refunds, (refund) => [
    { ...refundRecord(refund), ...placeOf(refund), keepsTransfer: keepsTransfer(refund) },
  ]);
}

/** An intent that waits for the user's bank has no charge yet, and its link can still make one. */
export async function awaitingUser(
  stripe: Stripe,
  { from, to }: Pick<RecordQuery, 'from' | 'to'>,
): Promise<ListedRecord[]> {
  const created = createdIn(from, to);
  const waiting: ListedRecord[] = [];
  for (let cursor: string | undefined, hasMore = true; hasMore;) {
    const intents = await answer(stripe.paymentIntents.list({ created, limit: PAGE_SIZE, starting_after: cursor }));
    for (const intent of intents.data) {
      if (intent.status !== 'requires_action') continue;
      // The link lets its holder act for the user, and recovery is about to cancel the intent anyway.
      const outcome = { status: 'unknown', code: intent.status, providerRef: intent.id } as const;
      waiting.push({ ...intentRecord(intent), outcome, ...placeOf(intent), ...purposeOf(intent) });
    }
    [cursor, hasMore] = [intents.data.at(-1)?.id, intents.has_more];
  }
  return waiting;
}
