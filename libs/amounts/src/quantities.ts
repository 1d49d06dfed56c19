import type { Statement } from './clauses.js';
import { isWholeBelow, multiply, ONE } from './decimal.js';
import { ANY, ITEM } from './figures.js';
import type { Price } from './prices.js';
import { at, endsClause, words, type Token } from './token.js';

/** A subscription's length or a weight, said before a price, describes what the price buys. */
const TERMS = new Set(['month', 'year', 'quarter']);
const WEIGHTS = new Set(['jin', 'kilogram', 'pound', 'litre', 'gallon']);

function fits(per: string, measure: string): boolean {
  if (per === ANY) return measure !== 'dozen';
  return per === measure || (per === 'person' && measure === 'ticket') || (per === 'ticket' && measure === 'person');
}

function inOneClause(tokens: readonly Token[], from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (endsClause(at(tokens, i))) return false;
  return true;
}

/** "two $25 gift cards", 两张50元的票: the price describes each thing counted. */
function describesEach(tokens: readonly Token[], count: number, price: Price): boolean {
  const after = at(tokens, price.index + 1);
  if (count === price.index - 2) return after.text === '的';
  return (
    count === price.index - 1 &&
    at(tokens, count - 1).kind === 'buy' &&
    (after.kind === 'word' || after.kind === 'measure')
  );
}

/** Whether a price that is not a unit price clearly covers all that was counted. */
function covers(tokens: readonly Token[], count: number, price: Price): boolean {
  const { measure } = at(tokens, count);
  const before = at(tokens, count - 1);
  if (price.rank === 'total' || (price.rank === 'net' && at(tokens, price.index - 1).text === '实付')) return true;
  if (before.kind === 'to' || (before.kind === 'pay' && measure === 'person') || before.text.endsWith('给'))
    return false;
  if (count > price.index)
    return (before.kind === 'for' || (before.kind === 'buy' && price.asked)) && inOneClause(tokens, price.index, count);
  if (price.lump || (price.asked && measure !== 'person') || TERMS.has(measure)) return true;
  return (
    WEIGHTS.has(measure) &&
    (inOneClause(tokens, count, price.index) || at(tokens, count + 2).kind === 'of') &&
    at(tokens, price.index - 1).kind !== 'at'
  );
}

function unitMeasure(tokens: readonly Token[], counts: readonly number[], price: Price): string {
  if (price.per !== '') return price.per;
  if (price.rank === 'total') return '';
  if (counts.some((count) => describesEach(tokens, count, price))) return ANY;
  const isCounted = (count: number): boolean =>
    at(tokens, count).value !== ONE && at(tokens, count).measure === price.perIfCounted;
  return !price.lump && counts.some(isCounted) ? price.perIfCounted : '';
}

/**
 * What each price comes to once unit prices are multiplied by their counts, which they take in text order.
 * Undefined when a unit price has no count, or a count belongs to no price.
 */
export function extend(
  tokens: readonly Token[],
  allCounts: readonly number[],
  prices: readonly Price[],
): bigint[] | undefined {
  const counts = allCounts.filter((count) => at(tokens, count).kind === 'count');
  const measures = prices.map((price) => unitMeasure(tokens, counts, price));
  const several = counts.filter((count) => at(tokens, count).value !== ONE);
  const unitPrices = measures.filter((measure) => measure !== '').length;
  if (unitPrices === 0) {
    // 两个都要 counts the prices themselves.
    const countsPrices = (count: number): boolean =>
      at(tokens, count + 2).kind === 'together' && at(tokens, count).value === BigInt(prices.length) * ONE;
    const explained = several.every(
      (count) => countsPrices(count) || prices.some((price) => covers(tokens, count, price)),
    );
    return explained ? prices.map(({ token }) => token.value) : undefined;
  }
  // Counts of one are mostly articles, so they are used only when the others do not suffice.
  const usable = several.length === unitPrices ? several : counts;
  if (usable.length !== unitPrices) return undefined;
  const lines: bigint[] = [];
  let used = 0;
  for (const [i, price] of prices.entries()) {
    const measure = measures[i] ?? '';
    const index = measure === '' ? undefined : usable[used++];
    const count = index === undefined ? undefined : at(tokens, index);
    if (count && index !== undefined && (count.unsure || !fits(measure, count.measure) || isHedged(tokens, index)))
      return undefined;
    const line = count ? multiply(price.token.value, count.value) : price.token.value;
    if (line === undefined || (count?.measure === ITEM && count.value % ONE !== 0n)) return undefined;
    lines.push(line);
  }
  return lines;
}

/** These measure how long, how much or for whom, and so do not count things. */
const EXTENTS = new Set([...TERMS, ...WEIGHTS, ...words('week day night hour person dozen 米 公里 吨')]);

/** How many things are bought, if exactly one count says so. */
export function quantityOf(tokens: readonly Token[], { counts, correcting }: Statement): number | null {
  const things = counts.filter(
    (index) => at(tokens, index).kind === 'count' && !EXTENTS.has(at(tokens, index).measure),
  );
  const [index] = things;
  if (index === undefined || things.length > 1 || correcting || isHedged(tokens, index)) return null;
  const { value, unsure } = at(tokens, index);
  return unsure || value === 0n || !isWholeBelow(value, 1000n) ? null : Number(value / ONE);
}

/** "2 or 3", "up to 4", 不要两件, 三个多月. */
function isHedged(tokens: readonly Token[], count: number): boolean {
  const before = at(tokens, count - 1);
  const lead = before.kind === 'buy' ? at(tokens, count - 2) : before;
  if (lead.kind === 'to' || lead.kind === 'dash') return at(tokens, count - 2).value > 0n;
  if (at(tokens, count).text === '俩') return before.kind === 'filler';
  return (
    ['or', 'about', 'atMost', 'below', 'over', 'not', 'without'].includes(lead.kind) ||
    at(tokens, count + 2).kind === 'vagueAfter'
  );
}
