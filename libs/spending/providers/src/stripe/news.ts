import type Stripe from 'stripe';
import { DAY_MS } from '#core/time';
import { invalidSignature, type DisputeNews, type News, type NewsHeaders } from '../news.js';
import type { ChargeOrder } from '../provider.js';
import { orUnavailable } from '../remote.js';
import { answer, ourIds, PAGE_SIZE, scan } from './api.js';
import { readIntent } from './intents.js';
import { intentRecord, refundRecord } from './records.js';
import { refundOutcome } from './refunds.js';
import { fromUnits } from './units.js';

const WITH_INTENT = { expand: ['payment_intent'] };

/** From its opening, a dispute takes months, and longer with an appeal. */
const POLL_DISPUTES_FOR_MS = 365 * DAY_MS;

const RESULTS: Readonly<Record<string, DisputeNews['result']>> = {
  won: 'won',
  lost: 'lost',
  warning_closed: 'dropped',
  prevented: 'prevented',
};

export function verify(stripe: Stripe, secrets: readonly string[], body: Buffer, headers: NewsHeaders): Stripe.Event {
  for (const secret of secrets) {
    try {
      return stripe.webhooks.constructEvent(body, String(headers['stripe-signature']), secret);
    } catch {
      // While a secret is being rolled, the next one may match.
    }
  }
  throw invalidSignature('Stripe');
}

/** A prevented dispute was either resolved, by paying the user, or blocked, which leaves the money with us. */
function resultOf(dispute: Stripe.Dispute): DisputeNews['result'] {
  const result = RESULTS[dispute.status];
  if (result !== 'prevented') return result;
  const movedUnits = dispute.balance_transactions.reduce((sum, { amount }) => sum + amount, 0);
  return movedUnits < 0 || dispute.payment_method_details?.card?.case_type === 'resolution' ? result : 'dropped';
}

function disputeSteps(dispute: Stripe.Dispute, paymentId: string): DisputeNews[] {
  const about = { kind: 'dispute', paymentId, disputeId: dispute.id } as const;
  const claim = { ...about, ...fromUnits(dispute), feeMinor: 0 };
  const movements = dispute.balance_transactions
    .toSorted((a, b) => a.created - b.created || a.net - b.net)
    .map(({ id, amount, fee, net, currency }): DisputeNews => {
      const withdrawn = (amount || net) < 0;
      return {
        ...about,
        stepId: id,
        step: withdrawn ? 'funds_withdrawn' : 'funds_reinstated',
        ...fromUnits({ amount: Math.abs(amount), currency }),
        feeMinor: fromUnits({ amount: withdrawn ? fee : 0 - fee, currency }).amountMinor,
      };
    });
  const steps: DisputeNews[] = [{ ...claim, stepId: `${dispute.id}:opened`, step: 'opened' }, ...movements];
  const result = resultOf(dispute);
  // The result is part of the id because a lost dispute can still be won later.
  return result ? [...steps, { ...claim, stepId: `${dispute.id}:${result}`, step: 'closed', result }] : steps;
}

function stepsIfOurs(dispute: Stripe.Dispute): DisputeNews[] {
  const { paymentId } = ourIds(dispute.payment_intent);
  return paymentId === undefined ? [] : disputeSteps(dispute, paymentId);
}

/** Only ids and our mark are taken from the event, so the API version of the webhook endpoint does not matter. */
export async function newsOf(stripe: Stripe, event: Stripe.Event): Promise<News[]> {
  switch (event.type) {
    case 'payment_intent.succeeded':
    case 'payment_intent.payment_failed':
    case 'payment_intent.canceled': {
      const { paymentId } = ourIds(event.data.object);
      if (paymentId === undefined) return [];
      return [{ ...intentRecord(await readIntent(stripe, event.data.object.id)), paymentId }];
    }
    case 'refund.created':
    case 'refund.updated':
    case 'refund.failed':
    case 'charge.refund.updated': {
      const refund = await answer(stripe.refunds.retrieve(event.data.object.id, WITH_INTENT));
      const { paymentId, ...record } = refundRecord(refund);
      return paymentId === undefined ? [] : [{ ...record, kind: 'refund', paymentId, outcome: refundOutcome(refund) }];
    }
    case 'charge.dispute.created':
    case 'charge.dispute.updated':
    case 'charge.dispute.funds_withdrawn':
    case 'charge.dispute.funds_reinstated':
    case 'charge.dispute.closed':
      return stepsIfOurs(await answer(stripe.disputes.retrieve(event.data.object.id, WITH_INTENT)));
    default:
      return [];
  }
}

export async function disputesOf(stripe: Stripe, { paymentId, providerRef }: ChargeOrder): Promise<DisputeNews[]> {
  if (providerRef === undefined) return [];
  const disputes = await scan(stripe.disputes.list({ payment_intent: providerRef, limit: PAGE_SIZE }), () => true);
  return disputes.flatMap((dispute) => disputeSteps(dispute, paymentId));
}

async function* everyItem<T extends { id: string }>(
  list: (page: Stripe.PaginationParams) => Promise<Stripe.ApiList<T>>,
): AsyncGenerator<T> {
  let after: string | undefined;
  do {
    const page = await orUnavailable('Stripe', answer(list({ limit: PAGE_SIZE, starting_after: after })));
    yield* page.data;
    after = page.has_more ? page.data.at(-1)?.id : undefined;
  } while (after !== undefined);
}

/** Refunds cannot be listed by status, so the failed ones come from Stripe's events, which it keeps for 30 days. */
export async function* pollNews(stripe: Stripe): AsyncGenerator<News> {
  const created = { gte: Math.floor((Date.now() - POLL_DISPUTES_FOR_MS) / 1000) };
  const expand = ['data.payment_intent'];
  for await (const dispute of everyItem((page) => stripe.disputes.list({ ...page, created, expand })))
    yield* stepsIfOurs(dispute);
  for await (const event of everyItem((page) => stripe.events.list({ ...page, type: 'refund.failed' })))
    yield* await orUnavailable('Stripe', newsOf(stripe, event));
}
