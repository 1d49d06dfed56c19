import type { Language } from '#context/directory';
import type { OrderStatus } from '#spending/orders';
import type { AmountEvidence, Intent } from './events.js';
import type { Reason } from './reasons.js';

export interface Said {
  readonly value: string;
  readonly currency: string | null;
  /** In the payment's currency. Absent when the words cannot mean that currency. */
  readonly minor?: number;
}

/**
 * What the user's words order at this payment's merchant. The model has no part in the reading. It is recorded with the
 * decision, so it holds no text.
 */
export interface Order {
  readonly reader: number;
  readonly grammar: number;
  readonly language: Language;
  readonly standing: OrderStatus;
  /** The words name another merchant, or a payee who cannot be told. */
  readonly payee?: 'other' | 'unclear';
  readonly total?: Said;
  /** The total is the assistant's figure, which the user accepted. */
  readonly isShownTotal?: boolean;
  /** There is no total, yet there are prices, and not all of them are the payment's. */
  readonly unclear?: boolean;
  /** A limit on all of the order's payments together. */
  readonly ceiling?: Said & { readonly inclusive: boolean };
  /** How many things are ordered, when that is more than one. */
  readonly quantity?: number;
  /** The words ask for one thing, as "a latte" does. */
  readonly isOne?: boolean;
  /** How many of the ordered things the payment's quote is for. Absent when it may be for all of them. */
  readonly quotedQuantity?: number;
  /** The quote lists more of one item than was ordered in all. */
  readonly quotesMore?: boolean;
  /** For an order that spans merchants: those at which a payment counts as this same purchase. */
  readonly purchaseAt?: readonly string[];
  /** The local model saw no order in the words, or gave no answer. */
  readonly veto?: 'not_ordered' | 'no_answer';
}

/** What earlier payments have used of an order. */
export interface OrderUsage {
  /** How many things of this purchase have been paid for. */
  readonly quantity: number;
  /** The sum paid under the order, at all of its merchants. */
  readonly amountMinor: number;
}

export const NOTHING_TAKEN: OrderUsage = { quantity: 0, amountMinor: 0 };

/** Either what vouches for the amount of a payment that was ordered, or why the user has to be asked. */
export type OrderCheck = { readonly by: AmountEvidence } | { readonly reason: Reason };

/**
 * How many of the ordered things the payment is for. It is for all of them, unless the host's quote shows that it is
 * for fewer. Undefined when the amount is neither the total nor a quoted share of it.
 */
export function quantityPaid({ amountMinor, quoteId }: Intent, order: Order): number | undefined {
  const { total, quantity = 1, quotedQuantity } = order;
  if (!total) return Math.min(quantity, quotedQuantity ?? quantity);
  if (total.minor === amountMinor) return quantity;
  const share = (amountMinor * quantity) / (total.minor ?? NaN);
  const isQuoted = quoteId !== undefined && (quotedQuantity ?? share) === share;
  return isQuoted && Number.isInteger(share) && share < quantity ? share : undefined;
}

interface RuleInput {
  readonly intent: Intent;
  readonly order: Order;
  readonly taken: OrderUsage;
}

const saidOf = ({ value, currency }: Said): Reason['said'] => ({ value, currency });

function exceeds(amountMinor: number, { ceiling }: Order): boolean {
  return ceiling !== undefined && amountMinor >= (ceiling.minor ?? 0) + Number(ceiling.inclusive);
}

/** Why the words do not order this payment. The first that applies is the one that the user is told. */
const ORDER_RULES: readonly ((subject: RuleInput) => Reason | false | undefined)[] = [
  // Whatever has been said since, what the user most needs to know is that they have paid already.
  ({ order, taken }) =>
    order.standing !== 'ordered' &&
    order.standing !== 'withdrawn' &&
    taken.quantity >= (order.quantity ?? 1) && { code: 'words_already_used' },
  ({ order }) => order.standing === 'withdrawn' && { code: 'words_object' },
  ({ intent, order }) =>
    order.ceiling &&
    exceeds(intent.amountMinor, order) && { code: 'amount_above_ceiling', said: saidOf(order.ceiling) },
  ({ order }) => order.standing === 'not_ordered' && { code: 'not_ordered' },
  ({ order }) => order.payee && { code: order.payee === 'other' ? 'payee_mismatch' : 'payee_unclear' },
  ({ intent, order }) =>
    order.total &&
    quantityPaid(intent, order) === undefined && {
      code: order.isShownTotal ? 'amount_not_as_shown' : 'amount_mismatch',
      said: saidOf(order.total),
    },
  ({ order }) => order.standing === 'wished' && { code: 'not_ordered' },
  ({ order }) => order.standing === 'in_doubt' && { code: 'words_outdated' },
  ({ intent, order, taken }) =>
    taken.quantity + (quantityPaid(intent, order) ?? 1) > (order.quantity ?? 1) && { code: 'words_already_used' },
  // A ceiling is on all that is paid under it, or splitting a payment would get around it.
  ({ intent, order, taken }) =>
    exceeds(taken.amountMinor + intent.amountMinor, order) && { code: 'words_already_used' },
  ({ order }) => order.quotesMore && !order.total && { code: 'more_than_ordered' },
  ({ order }) => order.unclear && { code: 'words_unclear' },
  ({ order }) => order.veto && { code: 'order_vetoed' },
];

/** The rules reject a payment whose quote or mandate does not hold, so naming one is enough here. */
function evidenceOf({ quoteId, mandateId }: Intent, order?: Order): AmountEvidence | undefined {
  if (quoteId !== undefined) return 'quote';
  if (order?.total) return 'words';
  return mandateId === undefined ? undefined : 'mandate';
}

/** A quote says what a thing costs, and a mandate what may be spent. Only the user's words say that it is wanted now. */
export function checkOrder(intent: Intent, order: Order, taken: OrderUsage): OrderCheck {
  for (const rule of ORDER_RULES) {
    const reason = rule({ intent, order, taken });
    if (reason) return { reason };
  }
  const by = evidenceOf(intent, order);
  return by ? { by } : { reason: { code: 'amount_not_stated' } };
}

/**
 * With no words at all, only a renewal goes unasked: a payment under a mandate that the host has marked as due, by a
 * quote or by a reference of its own. Without either, it can mean only the period's first. In a task the request and its
 * reference are the model's, and mark nothing.
 */
export function checkRenewal(intent: Intent, by: 'host' | 'agent', isFirstOfPeriod: boolean): OrderCheck {
  const evidence = evidenceOf(intent);
  if (!evidence) return { reason: { code: 'amount_not_stated' } };
  const isDue = intent.quoteId !== undefined || (by === 'host' && (intent.reference !== undefined || isFirstOfPeriod));
  return intent.mandateId !== undefined && isDue ? { by: evidence } : { reason: { code: 'not_ordered' } };
}
