import type Stripe from 'stripe';
import { invalidSignature, type DisputeNews, type News, type NewsHeaders } from '../news.js';
import { answer, ourIds } from './api.js';
import { readIntent } from './intents.js';
import { intentRecord, refundRecord } from './records.js';
import { refundOutcome } from './refunds.js';
import { fromUnits } from './units.js';

const WITH_INTENT = { expand: ['payment_intent'] };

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
  const result = RESULTS[dispute.status];
  // The result is part of the id because a lost dispute can still be won later.
  return result ? [...steps, { ...claim, stepId: `${dispute.id}:${result}`, step: 'closed', result }] : steps;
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
    case 'charge.dispute.closed': {
      const dispute = await answer(stripe.disputes.retrieve(event.data.object.id, WITH_INTENT));
      const { paymentId } = ourIds(dispute.payment_intent);
      return paymentId === undefined ? [] : disputeSteps(dispute, paymentId);
    }
    default:
      return [];
  }
}
