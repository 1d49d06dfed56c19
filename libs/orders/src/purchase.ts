import { readAmount, sumOf } from '#amounts';
import { type Clause, hasPrice, textIn, wordsIn } from './clauses.js';
import { payeesIn } from './payees.js';
import { paysFigure, type Price, priceOf } from './price.js';
import { has, is } from './words.js';

/** What is to be paid to one payee. */
export interface Purchase extends Omit<Price, 'isEach' | 'fees'> {
  /** The merchants that go by the name that was said. Empty when the words name a payee who cannot be told. */
  readonly payees?: readonly string[];
  readonly quantity?: number;
}

/** A purchase while the conversation may still change its count or add to it. */
export interface OpenPurchase extends Purchase, Price {
  /** Several things are counted, whether or not `quantity` could be read. */
  readonly isCounted?: boolean;
  /** However many things there are, they are one payment. */
  readonly isTogether?: boolean;
}

/** What the clauses say of one purchase. `isShownTotal` is whether they are the assistant's. */
export function purchaseOf(clauses: readonly Clause[], isShownTotal = false): OpenPurchase {
  const words = wordsIn(clauses);
  const named = { payees: payeesIn(clauses), isTogether: has(words, 'together') };
  if (!has(words, 'number', 'currency')) return named;
  const reading = readAmount(textIn(clauses), { isOrder: true });
  // In "make it two" and a bare "2", a small figure with no currency is a count, or the number of an option.
  const small = reading.prices
    .map(({ value }) => Number(value))
    .filter((value) => Number.isInteger(value) && value < 10);
  const isNoPrice = !reading.total && !has(words, 'currency', 'fee', 'limit') && small.length === reading.prices.length;
  if (isNoPrice && small.length > 0 && !clauses.some(paysFigure))
    return { ...named, quantity: has(words, 'correction') ? small.at(-1) : (reading.quantity ?? undefined) };
  const isCounted = words.some(
    (word, index) => is(word, 'number') && word.text !== '一' && is(words[index + 1], 'serving'),
  );
  return { ...named, ...priceOf(reading, clauses, isShownTotal), quantity: reading.quantity ?? undefined, isCounted };
}

/** The prices in clauses that do not order. They vouch for nothing, but a payment of another amount is in doubt. */
export function mentionsIn(clauses: readonly Clause[]): OpenPurchase {
  const { total, prices } = purchaseOf(
    clauses.filter(({ words }) => hasPrice(words) && !has(words, 'past', 'balance')),
  );
  return { prices: total ? [total] : prices };
}

/** The later terms, with what they leave out taken from the earlier. */
export function amended(earlier: OpenPurchase, later: OpenPurchase): OpenPurchase {
  const payees = later.payees ?? earlier.payees;
  if (later.total ?? later.prices ?? later.isUnclear)
    return { ...later, payees, quantity: later.quantity ?? (later.isShownTotal ? earlier.quantity : undefined) };
  const { quantity = earlier.quantity, fees = earlier.fees } = later;
  const kept = { ...earlier, payees, quantity, fees, isTogether: earlier.isTogether === true || later.isTogether };
  const isRecounted = (quantity ?? 1) !== (earlier.quantity ?? 1);
  if (isRecounted && (earlier.isEach === true || (earlier.quantity ?? 1) === 1)) return { ...kept, isEach: true };
  // The total of two says nothing about the total of three, or of a count that could not be read.
  const isUnread = later.isCounted === true && later.quantity === undefined;
  return earlier.total && (isRecounted || isUnread) ? { ...kept, total: undefined, isUnclear: true } : kept;
}

/** The purchase with its count and its later fees worked into the total. */
export function settled({ fees, isEach, isCounted, isTogether, ...purchase }: OpenPurchase): Purchase {
  const total = purchase.total && sumOf(purchase.total, isEach ? (purchase.quantity ?? 1) : 1, fees);
  const isUnclear = purchase.total && !total ? true : purchase.isUnclear;
  return { ...purchase, total, isUnclear, quantity: isTogether ? undefined : purchase.quantity };
}
