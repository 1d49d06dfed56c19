import { numbersIn, readAmount, type Reading, sumOf } from '#core/amounts';
import { type Clause, hasPrice, textIn, wordsIn } from './clauses.js';
import { payeesIn } from './payees.js';
import { paysFigure, type Price, priceOf } from './price.js';
import { has, is, isUnknown, OPTIONS, VERBS, withoutFillers, type Word } from './words.js';

/** What is to be paid to one payee. */
export interface Purchase extends Omit<Price, 'isEach' | 'fees'> {
  /** The merchants that go by the name that was said. Empty when the words name a payee who cannot be told. */
  readonly payees?: readonly string[];
  readonly quantity?: number;
  /** The words ask for one thing: "a latte", 来杯拿铁. */
  readonly isOne?: boolean;
}

/** A purchase while the conversation may still change its count or add to it. */
export interface OpenPurchase extends Purchase, Price {
  /** Several things are counted, whether or not `quantity` could be read. */
  readonly isCounted?: boolean;
  /** However many things there are, they are one payment. */
  readonly isTogether?: boolean;
}

/** The words that a count is followed by, up to the next phrase. Empty if the word is no count. */
function thingCounted(word: Word, index: number, words: readonly Word[]): Word[] {
  const following = words.slice(index + 1);
  const length = following.findIndex(
    (each) => is(each, 'preposition', 'and', 'deliver', ...VERBS) && !is(each, 'goods'),
  );
  const thing = withoutFillers(following.slice(0, length < 0 ? undefined : length));
  const isCount = is(word, 'number') && !is(words[index - 1], 'number', 'currency') && !hasPrice([word, ...thing]);
  return isCount && !has(thing, 'number', 'currency', 'fee') ? thing : [];
}

/** "With two straws" and 两份浓缩 count extras, and not what is bought. */
function countsExtra(word: Word, index: number, words: readonly Word[]): boolean {
  const thing = thingCounted(word, index, words);
  if (thing.length === 0) return false;
  const isBeside = /^(with|w|配|带上)$/.test(words[index - 1]?.text ?? '');
  return (
    isBeside || (is(thing.at(-1), 'detail') && !has(words, 'price') && !has(thing, 'goods', 'subscription', ...OPTIONS))
  );
}

/** In "the $40 lamp for two rooms" the count has a noun of its own, so it may not be the count of what has the price. */
function countsOtherThing(clauses: readonly Clause[]): boolean {
  const all = wordsIn(clauses);
  return clauses.some(({ words }) =>
    words.some((word, index) => {
      const nouns = thingCounted(word, index, words).filter((each) => isUnknown(each) || is(each, 'goods'));
      if (nouns.length === 0) return false;
      const before = all.slice(0, all.indexOf(word));
      return has(before, 'goods') && hasPrice(before) && !before.some(({ text }) => text === nouns.at(-1)?.text);
    }),
  );
}

/** How many things are bought. In "make it two" and 改成三盒, a small figure with no currency is a count. */
function quantityOf({ quantity }: Reading, clauses: readonly Clause[]): number | undefined {
  const words = wordsIn(clauses);
  if (quantity !== null || !has(words, 'correction') || has(words, 'currency')) return quantity ?? undefined;
  const [count, another] = numbersIn(textIn(clauses)).map(Number);
  return isSmallWhole(count) && another === undefined && !clauses.some(paysFigure) ? count : undefined;
}

/** Undefined when the words name no goods and count nothing. */
function asksForOne(words: readonly Word[]): boolean | undefined {
  if (has(words, 'several', 'and', 'cart') || words.some((word) => is(word, 'number') && !/^(一|one)$/.test(word.text)))
    return false;
  if (!has(words, 'goods', 'serving')) return undefined;
  return (
    words.some(({ text }) => /^(an?|one|杯|份|碗|个|本|台|张)$/.test(text)) && !words.some(({ text }) => text === 'of')
  );
}

function isSmallWhole(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value < 10;
}

/** What the clauses say of one purchase. `isShownTotal` is whether they are the assistant's. */
export function purchaseOf(said: readonly Clause[], isShownTotal = false): OpenPurchase {
  const clauses = said.map((clause) => ({
    ...clause,
    words: clause.words.filter((...place) => !countsExtra(...place)),
  }));
  const words = wordsIn(clauses);
  const named = { payees: payeesIn(clauses), isTogether: has(words, 'together'), isOne: asksForOne(words) };
  if (!has(words, 'number', 'currency')) return named;
  const reading = readAmount(textIn(clauses), { isOrder: true });
  const { total, prices } = reading;
  const quantity = quantityOf(reading, clauses);
  if ((quantity ?? 1) > 1 && prices.length === 1 && countsOtherThing(clauses)) return { ...named, prices };
  const isCounted = words.some(
    (word, index) => is(word, 'number') && word.text !== '一' && is(words[index + 1], 'serving'),
  );
  const counted = { ...named, quantity, isCounted };
  // A small figure with no currency that nothing pays is a count, or the number of an option.
  const areCounts = !total && !has(words, 'currency', 'fee', 'limit') && !clauses.some(paysFigure);
  if (areCounts && prices.every(({ value }) => isSmallWhole(Number(value)))) return counted;
  const price = priceOf(reading, clauses, isShownTotal);
  // With "half a dozen" or 一人一杯, the one price that was named is not the total.
  const isUncounted = has(words, 'several') && quantity === undefined && prices.length === 1 && !isShownTotal;
  return isUncounted && price.total ? counted : { ...counted, ...price };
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
  const kept = {
    ...earlier,
    payees,
    quantity,
    fees,
    isOne: later.isOne ?? earlier.isOne,
    isTogether: earlier.isTogether === true || later.isTogether,
  };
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
