import { hasChinese, numbersIn, readAmount, type Reading, type Stated, type StatedPrice, sumOf } from '#amounts';
import { type Clause, hasPrice, textIn, textOf, wordsIn } from './clauses.js';
import { payeesIn } from './payees.js';
import { has, is, type Word } from './words.js';

/** What is to be paid to one payee. */
export interface Purchase {
  /** The merchants that go by the name that was said. Empty when the words name a payee who cannot be told. */
  readonly payees?: readonly string[];
  readonly total?: Stated;
  /** The total is the assistant's figure, which the user accepted. */
  readonly isShownTotal?: boolean;
  /** The prices of the several things that the total is the sum of. */
  readonly parts?: readonly Stated[];
  /** With no total: the prices that were named. A payment of any other amount may not be what was meant. */
  readonly prices?: readonly Stated[];
  /** The words hold a price or a limit that could not be read. */
  readonly isUnclear?: boolean;
  readonly quantity?: number;
}

/** A purchase while the conversation may still change its count or add to it. */
export interface OpenPurchase extends Purchase {
  /** Fees and tips that come on top of a total which was said in another message. */
  readonly fees?: readonly Stated[];
  /** The total is the price of each thing. */
  readonly isEach?: boolean;
  /** Several things are counted, whether or not `quantity` could be read. */
  readonly isCounted?: boolean;
  /** However many things there are, they are one payment. */
  readonly isTogether?: boolean;
}

/** In "$45 plus a $10 toll, $55" and 65一箱，两箱130 the last price sums up the others. */
function restatedTotal(prices: readonly StatedPrice[], clauses: readonly Clause[]): Stated | undefined {
  const [first, ...others] = prices;
  const last = others.pop();
  if (!first || !last || prices.some(({ role }) => role !== 'wanted') || has(wordsIn(clauses), 'correction'))
    return undefined;
  const counts = [1, ...numbersIn(textIn(clauses)).map(Number).filter(Number.isSafeInteger)];
  const isSum = (count: number): boolean =>
    (count > 1 ? first.isPerUnit : others.length > 0) && sumOf(first, count, others)?.value === last.value;
  return counts.some(isSum) ? last : undefined;
}

/** 饭26，打包2块，配送3块: one price, and then a clause for each fee. */
function sumWithFees(prices: readonly StatedPrice[], clauses: readonly Clause[]): Stated | undefined {
  const [price, ...fees] = prices;
  const priced = clauses.filter(({ words }) => has(words, 'number'));
  const areFees =
    priced.length === prices.length && priced.every(({ words }, index) => has(words, 'fee') === index > 0);
  const isPlain =
    prices.every(({ role, isPerUnit }) => role === 'wanted' && !isPerUnit) &&
    !has(wordsIn(clauses), 'correction', 'price');
  return price && fees.length > 0 && areFees && isPlain ? sumOf(price, 1, fees) : undefined;
}

/** Whether the clauses hold one price that stands clear of other figures, fees and unknown words that could change it. */
function standsAlone(clauses: readonly Clause[]): boolean {
  const isClear = (word: Word, index: number, words: readonly Word[]): boolean =>
    !is(word, 'number') ||
    word.text === '一' ||
    (/^[\d.]+$/.test(word.text) &&
      is(words[index + 1] ?? word, 'of', 'definite', 'filler', 'currency') &&
      !is(words[index + 2], 'number')) ||
    (index === words.length - 1 && /^[\d.]+$/.test(word.text));
  const isChinese = clauses.some(({ words }) => hasChinese(textOf(words)));
  return isChinese && clauses.every(({ words }) => words.every(isClear) && !has(words, 'fee', 'and', 'balance'));
}

function priceOf(
  { total, prices, quantity }: Reading,
  clauses: readonly Clause[],
  isShownTotal: boolean,
): OpenPurchase {
  const named = prices.filter(({ role, isFee }) => !isFee && role !== 'ceiling' && role !== 'refused');
  const fees = prices.filter(({ role, isFee }) => isFee && role === 'wanted');
  // "Pay the $5 delivery fee" has a total. "$5 shipping is fine" adds to one.
  const paysFee = clauses.some(
    ({ words }) => has(words, 'pay', 'send') && hasPrice(words) && !has(words, 'adjust', 'and'),
  );
  if (named.length === 0 && fees.length > 0 && !paysFee) return { fees };
  const restated = restatedTotal(prices, clauses);
  if (restated) return { total: restated, isShownTotal };
  if (total) {
    const parts = named.filter(
      ({ value, role, isPerUnit }) => role === 'wanted' && value !== total.value && !isPerUnit,
    );
    return { total, isShownTotal, parts: parts.length > 1 ? parts : undefined };
  }
  const withFees = sumWithFees(prices, clauses);
  if (withFees) return { total: withFees, isShownTotal };
  const [first] = named;
  if (!first) {
    const holdsFigure = ({ words }: Clause): boolean =>
      has(words, 'number') && (has(words, 'limit', 'currency') || (has(words, 'pay', 'send') && hasPrice(words)));
    const isUnread = prices.length === 0 ? clauses.some(holdsFigure) : prices.some(({ role }) => role === 'refused');
    return isUnread ? { isUnclear: true } : {};
  }
  // A price for each awaits its count, and the assistant says more around a price than the amount grammar follows.
  const isOnly = first.role === 'wanted' && first.isSure && prices.every(({ value }) => value === first.value);
  const isAlone = first.role !== 'vague' && prices.every(({ value }) => value === first.value) && standsAlone(clauses);
  const isPlain =
    !has(wordsIn(clauses), 'share') &&
    (isAlone || (isOnly && (first.isPerUnit || (isShownTotal && quantity === null))));
  return isPlain ? { total: first, isShownTotal, isEach: first.isPerUnit } : { prices: named };
}

/** What the clauses say of one purchase. `isShownTotal` is whether they are the assistant's. */
export function purchaseOf(clauses: readonly Clause[], isShownTotal = false): OpenPurchase {
  const words = wordsIn(clauses);
  const named = { payees: payeesIn(clauses), isTogether: has(words, 'together') };
  if (!has(words, 'number', 'currency')) return named;
  const reading = readAmount(textIn(clauses), { isOrder: true });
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
