import { hasChinese, numbersIn, type Reading, type Stated, type StatedPrice, sumOf } from '#core/amounts';
import { type Clause, hasPrice, textIn, textOf, wordsIn } from './clauses.js';
import { has, is, VERBS, type Word } from './words.js';

/** What the words say that a purchase costs. */
export interface Price {
  readonly total?: Stated;
  /** The total is the assistant's figure, which the user accepted. */
  readonly isShownTotal?: boolean;
  /** The total is the price of each thing. */
  readonly isEach?: boolean;
  /** The prices of the several things that the total is the sum of. */
  readonly parts?: readonly Stated[];
  /** With no total: the prices that were named. A payment of any other amount may not be what was meant. */
  readonly prices?: readonly Stated[];
  /** Fees and tips that come on top of a total which was said in another message. */
  readonly fees?: readonly Stated[];
  /** The words hold a price or a limit that could not be read. */
  readonly isUnclear?: boolean;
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

/** Whether a Chinese figure is a count, or stands clear of other figures and of unknown words that could change it. */
function isClear(word: Word, index: number, words: readonly Word[]): boolean {
  const [after, further] = words.slice(index + 1, index + 3);
  if (!is(word, 'number') || word.text === '一' || is(word, 'measure')) return true;
  if (!/^[\d.]+$/.test(word.text))
    return is(after, 'number', 'currency', 'serving', 'measure') || words[index - 1]?.text === '块';
  if (after?.text === '一') return is(further, 'serving');
  if (!after || is(after, 'serving', 'measure', 'currency'))
    return !is(further, 'number') || (further?.text === '一' && is(after, 'currency'));
  return is(after, 'of', 'definite', 'filler', 'glue', 'predicate', ...VERBS) && !is(after, 'measure');
}

/** 两杯喜茶40 gives a total after its count, where 9.9的咖啡点俩 gives the price of each. */
function chinesePrice(first: StatedPrice, quantity: number | null, clauses: readonly Clause[]): Price | undefined {
  const words = wordsIn(clauses);
  if (has(words, 'and') || !clauses.every(({ words: own }) => own.every(isClear))) return undefined;
  const isCount = (word: Word, index: number): boolean =>
    is(word, 'number') &&
    (is(word, 'measure') || (is(words[index + 1], 'serving', 'measure') && !is(words[index + 1], 'currency')));
  const count = words.findIndex((word, index) => !/^[一半]$/.test(word.text) && isCount(word, index));
  if (count < 0) return { total: first, isEach: first.isPerUnit };
  const price = words.findLastIndex((word, index) => is(word, 'number') && !isCount(word, index));
  const describes = has(words.slice(price + 1, price + 3), 'of', 'definite');
  if (quantity === null || (price < count && !describes && !first.isPerUnit)) return undefined;
  return { total: first, isEach: first.isPerUnit || describes };
}

/** "Those $7 bags" gives the price of each, and a price in a clause of its own is that of the one thing that is bought. */
function englishPrice(first: StatedPrice, quantity: number | null, clauses: readonly Clause[]): Price | undefined {
  const words = clauses.find((clause) => hasPrice(clause.words))?.words ?? [];
  const figure = /(?:[$£€]\d+(?:\.\d\d)?|\d+\.\d\d)/.source;
  const text = textOf(words);
  const isCounted = words.filter((word) => is(word, 'number') && word.text !== 'one').length > 1;
  const isShared = has(wordsIn(clauses), 'and', 'price') && !text.endsWith(' and');
  const isSure = first.isSure || (has(words, 'goods') && !has(words, 'currency'));
  if (first.role !== 'wanted' || !isSure || (isCounted && quantity === null)) return undefined;
  if (!isShared && new RegExp(`\\b(the|that|those|these|an?) ${figure} [a-z]{3}`).test(text))
    return { total: first, isEach: true };
  const isAlone = new RegExp(`^(it'?s )?${figure}( delivered)?$`).test(text);
  return isAlone && (quantity ?? 1) === 1 ? { total: first } : undefined;
}

/** The price of an order that names only one, where more is said around it than the amount grammar follows. */
function onlyPrice(
  { prices, quantity }: Reading,
  clauses: readonly Clause[],
  isShownTotal: boolean,
): Price | undefined {
  const [first] = prices;
  const isOnly = first && prices.every(({ value }) => value === first.value);
  if (!isOnly || first.role === 'vague' || has(wordsIn(clauses), 'share')) return undefined;
  // A price for each thing becomes a total only once the count is known.
  if (first.role === 'wanted' && first.isSure && (first.isPerUnit || (isShownTotal && (quantity ?? 1) === 1)))
    return { total: first, isEach: first.isPerUnit };
  // 含配送26元 is the price with the fee in it.
  if (isShownTotal && first.isSure && /.含(配送|运)费?[¥\d]/.test(textIn(clauses))) return { total: first };
  if (has(wordsIn(clauses), 'fee', 'balance')) return undefined;
  return (hasChinese(textIn(clauses)) ? chinesePrice : englishPrice)(first, quantity, clauses);
}

/** 15的拿铁和8块的贝果各买一个 and 药24，贴18，都要 buy one of everything that has a price. */
function sumOfAll(prices: readonly StatedPrice[], clauses: readonly Clause[]): Stated | undefined {
  const [first, ...others] = prices;
  const takesAll = /各.?一|都要|都买/.test(textIn(clauses));
  const counts = numbersIn(textIn(clauses).replace('两样', '')).filter((value) => Number(value) !== 1);
  const isPlain =
    counts.length === prices.length && !has(wordsIn(clauses), 'correction', 'not', 'limit', 'past', 'total');
  return first && others.length > 0 && takesAll && isPlain ? sumOf(first, 1, others) : undefined;
}

export function paysFigure({ words }: Clause): boolean {
  return has(words, 'pay', 'send') && hasPrice(words);
}

/** The price that the clauses give. `isShownTotal` is whether they are the assistant's. */
export function priceOf(reading: Reading, clauses: readonly Clause[], isShownTotal: boolean): Price {
  const { total, prices } = reading;
  const named = prices.filter(({ role, isFee }) => !isFee && role !== 'ceiling' && role !== 'refused');
  const fees = prices.filter(({ role, isFee }) => isFee && role === 'wanted');
  // "Pay the $5 delivery fee" has a total. "$5 shipping is fine" adds to one.
  const paysFee = clauses.some((clause) => paysFigure(clause) && !has(clause.words, 'adjust', 'and'));
  if (named.length === 0 && fees.length > 0 && !paysFee) {
    // "With fees it comes to $16" gives the total, and no fee.
    const isTotal = has(wordsIn(clauses), 'total') && fees.length === 1;
    return isTotal ? { total: fees[0], isShownTotal } : { fees };
  }
  const restated = restatedTotal(prices, clauses);
  if (restated) return { total: restated, isShownTotal };
  if (total) {
    const parts = named.filter(
      ({ value, role, isPerUnit }) => role === 'wanted' && value !== total.value && !isPerUnit,
    );
    return { total, isShownTotal, parts: parts.length > 1 ? parts : undefined };
  }
  const sum = sumWithFees(prices, clauses) ?? sumOfAll(prices, clauses);
  if (sum) return { total: sum, isShownTotal };
  if (named.length === 0) {
    const holdsFigure = (clause: Clause): boolean =>
      has(clause.words, 'number') && (has(clause.words, 'limit', 'currency') || paysFigure(clause));
    const isUnread = prices.length === 0 ? clauses.some(holdsFigure) : prices.some(({ role }) => role === 'refused');
    return isUnread ? { isUnclear: true } : {};
  }
  const only = onlyPrice(reading, clauses, isShownTotal);
  return only ? { ...only, isShownTotal } : { prices: named };
}
