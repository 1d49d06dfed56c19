import type { Statement } from './clauses.js';
import { isWholeBelow, multiply, ONE } from './decimal.js';
import { ANY, ITEM } from './figures.js';
import { isAttributive, TERMS, type Price } from './prices.js';
import { at, endsClause, isDeterminer, isLatin, kinds, skip, words, type Token } from './token.js';

/** A weight or a subscription's length, said before a price, describes what the price buys. */
const WEIGHTS = new Set(['jin', 'kilogram', 'pound', 'litre', 'gallon']);

/** These measure how long, how much or for whom, and so do not count things. */
const EXTENTS = new Set([...TERMS, ...WEIGHTS, ...words('week day night hour person dozen 米 公里 吨')]);
/** Nobody sells these by the lot, so a price that describes them is for one. */
const SERVINGS = new Set(words('份 杯 碗'));
/** These are usually sold as a course, with one price. */
const SESSIONS = new Set(words('次 期 节'));
const NOUNS = kinds('word', 'measure', 'fee', 'priceNoun', 'labelBefore', 'foreign');

function fits(per: string, measure: string): boolean {
  if (per === ANY) return measure !== 'dozen';
  return per === measure || (per === 'person' && measure === 'ticket') || (per === 'ticket' && measure === 'person');
}

function inOneClause(tokens: readonly Token[], from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (endsClause(at(tokens, i))) return false;
  return true;
}

/** From this many, things often come in one pack with one price: 24瓶36的水, "the $20 wings, 12 of them". */
const PACK = 6n * ONE;

/** 两张50元的票, 两份那个16的: a count and its measure stand straight before a price that describes a thing. */
function leadsDescription(tokens: readonly Token[], count: number, price: Price): boolean {
  const gap = at(tokens, count + 2).text === '那个' ? 3 : 2;
  return count === price.index - gap && at(tokens, price.index + 1).text === '的';
}

/** "two $25 gift cards", "4 of those £6 bulbs", 两张50元的票: the price describes each thing counted. */
function describesEach(tokens: readonly Token[], count: number, price: Price): boolean {
  const { measure, value } = at(tokens, count);
  const lead = at(
    tokens,
    skip(tokens, count - 1, -1, ({ kind }) => kind === 'filler'),
  );
  if (leadsDescription(tokens, count, price)) {
    const isBundle = EXTENTS.has(measure) || SESSIONS.has(measure) || (value >= PACK && lead.kind !== 'buy');
    return value === ONE || !isBundle;
  }
  const after = at(tokens, price.index + 1);
  if (!(NOUNS.has(after.kind) || after.text === 'ones') || lead.kind === 'word' || lead.kind === 'to') return false;
  const next = at(tokens, count + 1);
  if (next.text === 'of') return skip(tokens, count + 2, 1, isDeterminer) === price.index;
  if (count + 1 === price.index) return true;
  // "Two large $12 pizzas" are two, but "the 2 topping $12 pizza" is one.
  const isAdjective = (token: Token): boolean => token.kind === 'word' && isLatin(token) && !isPlural(token);
  const noun = at(tokens, skip(tokens, price.index + 1, 1, isAdjective));
  return skip(tokens, count + 1, 1, isAdjective) === price.index && isPlural(noun) && NOUNS.has(noun.kind);
}

function isPlural({ text }: Token): boolean {
  return /[^s]s$/.test(text);
}

/** 19块的桃桃点两杯, "the $6 latte x2", "the $6 bulbs, 4 of them": a thing is named by its price, and then counted. */
function countsDescribed(tokens: readonly Token[], count: number, price: Price): boolean {
  const [before, { measure, value }, further] = [at(tokens, count - 1), at(tokens, count), at(tokens, count + 2)];
  if (count < price.index || EXTENTS.has(measure) || price.lump) return false;
  if (before.kind === 'times') return at(tokens, price.index + 1).kind === 'word' || isAttributive(tokens, price);
  if (!isAttributive(tokens, price)) return false;
  if (further.text === 'them') return value < PACK;
  // The count is of something else in 19块的咖啡，再来两个包子 and in 28的套餐，可乐要两杯.
  const lead = skip(tokens, count - 1, -1, ({ kind }) => kind === 'buy' || kind === 'filler');
  const isSameThing = inOneClause(tokens, price.index, count)
    ? at(tokens, lead).kind !== 'and'
    : endsClause(at(tokens, lead));
  if (!isSameThing || further.kind === 'word' || at(tokens, count + 1).kind === 'word') return false;
  return before.kind === 'buy' || (SERVINGS.has(measure) && endsClause(further));
}

/** Whether a price that is not a unit price clearly covers all that was counted. */
function covers(tokens: readonly Token[], count: number, price: Price): boolean {
  const { measure } = at(tokens, count);
  const before = at(tokens, count - 1);
  // Days after the clause that pays say when the money arrives.
  if (measure === 'day' && price.asked && count > price.index) return true;
  if (price.rank === 'total' || (price.rank === 'net' && at(tokens, price.index - 1).text === '实付')) return true;
  if (before.kind === 'to' || (before.kind === 'pay' && measure === 'person') || before.text.endsWith('给'))
    return false;
  // "The $30 plan for 2 years" may cost $30 a year.
  if (count > price.index && isAttributive(tokens, price) && before.kind === 'for') return false;
  if (count > price.index)
    return (before.kind === 'for' || (before.kind === 'buy' && price.asked)) && inOneClause(tokens, price.index, count);
  if (leadsDescription(tokens, count, price)) return false;
  if (price.lump || TERMS.has(measure)) return true;
  // 买三件，付150 pays for all three, but "pay two fees of $1" may not.
  const verb = skip(tokens, price.index - 1, -1, ({ kind }) => kind === 'filler');
  if (
    price.asked &&
    measure !== 'person' &&
    (!inOneClause(tokens, count, price.index) || at(tokens, verb).kind === 'pay')
  )
    return true;
  return (
    WEIGHTS.has(measure) &&
    (inOneClause(tokens, count, price.index) || at(tokens, count + 2).kind === 'of') &&
    at(tokens, price.index - 1).kind !== 'at'
  );
}

function unitMeasure(tokens: readonly Token[], counts: readonly number[], price: Price, isOnly: boolean): string {
  if (
    price.namesTerm &&
    !counts.some((count) => EXTENTS.has(at(tokens, count).measure) || at(tokens, count).value !== ONE)
  )
    return '';
  if (price.per !== '') return price.per;
  if (price.rank === 'total') return '';
  if (counts.some((count) => describesEach(tokens, count, price) || (isOnly && countsDescribed(tokens, count, price))))
    return ANY;
  const isCounted = (count: number): boolean =>
    at(tokens, count).value !== ONE && at(tokens, count).measure === price.perIfCounted;
  return !price.lump && counts.some(isCounted) ? price.perIfCounted : '';
}

/** "Both $20 fees", "a dozen $3 roses" and "the $9 bowl for me and Sam" count things without a number. */
function isCountedInWords(tokens: readonly Token[], price: Price): boolean {
  const lead = at(
    tokens,
    skip(tokens, price.index - 1, -1, (token) => token.kind === 'of' || isDeterminer(token)),
  );
  if (['both', 'dozen', 'all'].includes(lead.text)) return true;
  const end = skip(tokens, price.index + 1, 1, ({ kind, text }) => kind === 'word' || kind === 'for' || text === 'me');
  const isForSeveral =
    at(tokens, end).text === 'for both' || (at(tokens, end).kind === 'and' && at(tokens, end - 1).text === 'me');
  return isForSeveral && isAttributive(tokens, price);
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
  if (prices.length === 1 && prices.some((price) => isCountedInWords(tokens, price))) return undefined;
  const goods = prices.filter(({ isFee }) => !isFee);
  const measures = prices.map((price) => unitMeasure(tokens, counts, price, goods.length === 1 && !price.isFee));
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
    // In 一份28元的套餐，两双筷子 the price has a count of its own, and must not take another.
    if (counts.some((own) => own !== index && describesEach(tokens, own, price)) && index !== undefined)
      return undefined;
    if (count && index !== undefined && (count.unsure || !fits(measure, count.measure) || isHedged(tokens, index)))
      return undefined;
    const line = count ? multiply(price.token.value, count.value) : price.token.value;
    if (line === undefined || (count?.measure === ITEM && count.value % ONE !== 0n)) return undefined;
    lines.push(line);
  }
  return lines;
}

/** How many things are bought, if exactly one count says so. */
export function quantityOf(
  tokens: readonly Token[],
  { counts, correcting, doubtful, prices }: Statement,
): number | null {
  const things = counts.filter(
    (index) => at(tokens, index).kind === 'count' && !EXTENTS.has(at(tokens, index).measure),
  );
  const [index] = things;
  if (index === undefined || things.length > 1 || correcting || isHedged(tokens, index)) return null;
  // The last figure of "two $5 lattes, no wait, three" may be a new count.
  const mayRecount = ({ token, isFee, index: place }: Price): boolean =>
    place > index && token.kind === 'bare' && !isFee && isWholeBelow(token.value, 10n);
  if (doubtful || prices.some(mayRecount)) return null;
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
