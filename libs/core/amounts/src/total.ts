import { MAX_FIGURES, type Statement } from './clauses.js';
import { isWholeBelow } from './decimal.js';
import type { Denomination } from './denomination.js';
import { withRates } from './discounts.js';
import { isHan } from './normalise.js';
import { isAttributive, type Price } from './prices.js';
import { extend } from './quantities.js';
import { at, endsClause, isLatin, kinds, pointsAtThing, words, type Token } from './token.js';
import { narrow } from './units.js';
import { ENGLISH_GOODS } from './vocabulary-en.js';
import { CHINESE_GOODS } from './vocabulary-zh.js';

export interface Amount {
  readonly value: bigint;
  readonly denomination: Denomination | undefined;
}

/** Enough to name a thing ("large latte $5"), too few for a sentence. */
const MAX_NAMING_WORDS = 2;
const NARRATIVE = new Set(['i', 'we', 'you', 'my', 'by', '我', '你', '他', '她', '有', '比']);

/** The one currency of these prices: undefined when they name none, null when they name several. */
export function denominationOf(prices: readonly Price[]): Denomination | undefined | null {
  let shared: Denomination | undefined;
  for (const { token } of prices) {
    if (!token.unit) continue;
    shared = shared ? narrow(shared, token.unit) : token.unit;
    if (!shared) return null;
  }
  return shared;
}

/** Drops the prices that a later, conclusive one replaces: "was $120, now $89", 总价5000，先付1000. */
function conclusive(tokens: readonly Token[], wanted: readonly Price[]): readonly Price[] | undefined {
  const index = wanted.findLastIndex(
    ({ rank, link }) => (rank === 'total' || rank === 'net') && link !== 'plus' && link !== 'minus',
  );
  const last = wanted.at(-1);
  const earlier = wanted.slice(0, -1);
  if (last && earlier.length > 0 && last.link === 'none' && !last.isFee) {
    const replaces = (price: Price): boolean =>
      !price.asked &&
      (price.dated ||
        price.rank === 'list' ||
        (last.asked && (price.rank === 'total' || price.token.value === last.token.value)));
    const isCurrent = last.asked || last.rank === 'net' || at(tokens, last.index + 1).kind === 'now';
    if (isCurrent && earlier.every(replaces)) return [last];
  }
  const final = wanted[index];
  if (!final || index === 0) return wanted;
  const parts = wanted.slice(0, index);
  const sum = parts.reduce((value, { token }) => value + token.value, 0n);
  const competes = (price: Price): boolean => price.asked || price.rank === final.rank || price.rank === 'net';
  if (final.link === 'and' && final.rank === 'net') return undefined;
  return parts.some(competes) && sum !== final.token.value && !parts.some(({ per }) => per !== '')
    ? undefined
    : wanted.slice(index);
}

/** Whether the prices are parts of one payment, rather than several payments or a choice. */
function addUp(tokens: readonly Token[], prices: readonly Price[], statement: Statement): boolean {
  const [first, ...rest] = prices;
  if (!first || first.link === 'minus' || (first.link === 'plus' && !first.asked)) return false;
  const isFinal = first.rank === 'total' || first.rank === 'net';
  return rest.every((price) => {
    if (price.link === 'plus' || price.link === 'minus') return true;
    if (isFinal) return price.isFee && price.link === 'and';
    if (statement.together) return true;
    if (price.isFee) return price.link === 'and' || !first.asked;
    // "A $12 burger and a $4 coke" is one basket.
    const isItem = (item: Price): boolean =>
      !item.asked && (isAttributive(tokens, item) || at(tokens, item.index - 1).kind === 'count');
    if (statement.isOrder && price.link === 'and' && isItem(first) && isItem(price)) return true;
    return price.per !== '' && first.per !== '' && !price.asked && !first.asked;
  });
}

/** A number with no currency needs more support from its sentence than one with a currency. */
function isCredible(tokens: readonly Token[], statement: Statement, { token, index, asked, isFee }: Price): boolean {
  if (token.unsure) return false;
  if (token.kind === 'money') return true;
  // Beside real prices, or in a correction on its own, a small one is as likely a quantity: "make that 2".
  const mayBeQuantity =
    statement.prices.some((other) => other.token.kind === 'money') ||
    (!(statement.hasPayVerb && asked) && tokens.some(({ kind }) => kind === 'correct'));
  if (isWholeBelow(token.value, 10n) && mayBeQuantity && !isFee) return false;
  if (token.likeness === 'sure') return true;
  if (statement.isOrder && token.likeness === 'likely' && !isWholeBelow(token.value, 10n)) return true;
  if (token.likeness === 'weak') return false;
  if (statement.together && statement.prices.length > 1) return true;
  const [before, after] = [at(tokens, index - 1), at(tokens, index + 1)];
  if (before.kind === 'is' && statement.refuses) return true;
  const hasVerb = statement.hasPayVerb || statement.hasBuyVerb;
  if (/\.\d|[十百千万]/.test(token.text) && after.kind !== 'word') return hasVerb || statement.hasGoAhead;
  if (!endsClause(after) || token.text.length > 4 || asked) return false;
  return endsClause(before) ? hasVerb : statement.hasPayVerb && before.kind !== 'buy';
}

const GOODS = new Set([...words(ENGLISH_GOODS), ...Array.from(CHINESE_GOODS)]);
/** These name any sum of money, a balance or a wage as well as a price. */
const ANY_SUM = new Set(words('钱 金额 款 工资 amount payment deposit'));

const CHARGES = kinds('fee', 'list', 'priceNoun', 'recurring', 'plus', 'correct', 'not');
const SUBJECTS = kinds('word', 'measure', 'vagueAfter', 'labelAfter');

/** Whether the words say what the figure is the price of, or say nothing else. 本月结余8元 does neither. */
function hasReasonToBePrice(tokens: readonly Token[], statement: Statement, price: Price): boolean {
  const after = at(tokens, price.index + 1);
  if (price.per !== '' || statement.counts.length > 0) return true;
  if (after.kind === 'to' || after.kind === 'for' || after.text === 'toward' || pointsAtThing(after)) return true;
  // A Chinese noun ends in the character that says what kind of thing it is.
  const namesGoods = (token: Token, i: number): boolean =>
    isLatin(token)
      ? GOODS.has(token.text)
      : token.kind !== 'balance' && at(tokens, i + 1).kind !== 'word' && GOODS.has(token.text.slice(-1));
  const namesCharge = ({ kind, text }: Token): boolean => CHARGES.has(kind) && !ANY_SUM.has(text);
  return tokens.some(namesCharge) || tokens.some(namesGoods) || !tokens.some(({ kind }) => SUBJECTS.has(kind));
}

/**
 * With no verb of paying or buying, the words must be little more than a price (塑料袋五毛钱, "it's $12").
 * Anything longer is as likely a story about money as an order.
 */
function isBareQuote(tokens: readonly Token[], statement: Statement, price: Price): boolean {
  if (price.dated || (price.rank === 'list' && statement.rates.length === 0)) return false;
  let unknownWords = 0;
  for (let i = price.index - 1; !endsClause(at(tokens, i)); i--) {
    const { kind, text } = at(tokens, i);
    if (text.endsWith('了') && kind !== 'correct') return false;
    if (kind === 'is' || kind === 'count' || kind === 'total') break;
    if (NARRATIVE.has(text)) return false;
    if (kind === 'word' && !isHan(text.charCodeAt(0))) unknownWords++;
  }
  return unknownWords <= MAX_NAMING_WORDS && hasReasonToBePrice(tokens, statement, price);
}

/** Whether a price that is not part of the total still throws doubt on it. */
function undermines(other: Price, prices: readonly Price[], first: Price): boolean {
  const isExplicit = first.asked || first.rank === 'net';
  if (other.role === 'vague') return other.index > first.index || !(isExplicit || first.rank === 'total');
  if (other.role === 'aside') return !isExplicit;
  // "Pay $200. No, don't pay the $200."
  return (
    other.role === 'negated' &&
    other.index > first.index &&
    (other.token.value === first.token.value || prices.length > 1)
  );
}

function currencyOf(statement: Statement, prices: readonly Price[]): Denomination | undefined | null {
  const own = denominationOf(prices);
  // A bare figure is in the currency of the prices around it: "Send $50, make that 65".
  let shared = own === undefined ? denominationOf(statement.prices) : own;
  for (const unit of statement.looseUnits) if (shared !== null) shared = shared ? (narrow(shared, unit) ?? null) : unit;
  return shared;
}

/** The one amount that the statement asks to pay, if there is no doubt about it. */
export function findTotal(tokens: readonly Token[], statement: Statement): Amount | undefined {
  const { prices: all, counts } = statement;
  if (statement.doubtful || statement.stopped || statement.deferred || statement.correcting) return undefined;
  const hasVerb = statement.hasPayVerb || statement.hasBuyVerb;
  if ((statement.isQuestion && !(statement.isPolite && hasVerb)) || counts.length > MAX_FIGURES) return undefined;
  const wanted = all.filter(({ role }) => role === 'wanted');
  const prices = wanted.length > 1 ? conclusive(tokens, wanted) : wanted;
  const first = prices?.[0];
  if (!prices || !first || !addUp(tokens, prices, statement)) return undefined;
  if (!statement.isOrder && !hasVerb && !statement.hasGoAhead && !isBareQuote(tokens, statement, first))
    return undefined;
  if (!prices.every((price) => isCredible(tokens, statement, price))) return undefined;

  if (all.some((other) => undermines(other, prices, first))) return undefined;

  const sum = extend(tokens, counts, prices)?.reduce(
    (value, line, i) => (prices[i]?.link === 'minus' ? value - line : value + line),
    0n,
  );
  const value = sum === undefined ? undefined : withRates(tokens, statement, prices, sum);
  const denomination = currencyOf(statement, prices);
  return value === undefined || value <= 0n || denomination === null ? undefined : { value, denomination };
}
