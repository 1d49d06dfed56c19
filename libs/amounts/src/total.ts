import { MAX_FIGURES, type Statement } from './clauses.js';
import { CENT, isWholeBelow, multiply, ONE } from './decimal.js';
import type { Price } from './prices.js';
import { extend } from './quantities.js';
import { at, endsClause, type Token } from './token.js';
import { narrow, type Denomination } from './units.js';

export interface Amount {
  readonly value: bigint;
  readonly denomination: Denomination | undefined;
}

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
function conclusive(wanted: readonly Price[]): readonly Price[] | undefined {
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
    if ((last.asked || last.rank === 'net') && earlier.every(replaces)) return [last];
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
function addUp(prices: readonly Price[], statement: Statement): boolean {
  const [first, ...rest] = prices;
  if (!first || first.link === 'minus' || (first.link === 'plus' && !first.asked)) return false;
  const isFinal = first.rank === 'total' || first.rank === 'net';
  return rest.every((price) => {
    if (price.link === 'plus' || price.link === 'minus') return true;
    if (isFinal) return price.isFee && price.link === 'and';
    if (statement.together) return true;
    if (price.isFee) return price.link === 'and' || !first.asked;
    return price.per !== '' && first.per !== '' && !price.asked && !first.asked;
  });
}

/** The factor of a discount or surcharge that clearly applies to the price: 500元打八折, "20% off $50", "plus 15% tip". */
function factorOf(tokens: readonly Token[], index: number, price: Price): bigint | undefined {
  const [before, rate, sign, after] = [
    at(tokens, index - 1),
    at(tokens, index),
    at(tokens, index + 1),
    at(tokens, index + 2),
  ];
  const follows = index > price.index;
  if (rate.unsure) return undefined;
  if (sign.kind === 'tenths') {
    const applies =
      follows &&
      (price.rank === 'list' || before.text === '打' || index === price.index + 1) &&
      after.kind !== 'vagueAfter' &&
      after.kind !== 'of';
    return applies && rate.value < 100n * ONE ? rate.value / (rate.value < 10n * ONE ? 10n : 100n) : undefined;
  }
  const share = rate.value / 100n;
  const lead = before.kind === 'article' ? at(tokens, index - 2) : before;
  if (follows && (lead.kind === 'plus' || lead.kind === 'add' || (lead.kind === 'and' && after.kind === 'fee')))
    return ONE + share;
  const isOff = after.kind === 'off' || after.kind === 'offer';
  const applies = follows
    ? lead.kind === 'minus' || (isOff && price.rank === 'list')
    : after.kind === 'off' &&
      price.index - index <= 4 &&
      !endsClause(at(tokens, index + 3)) &&
      !price.lump &&
      at(tokens, index + 3).kind !== 'at';
  return applies ? ONE - share : undefined;
}

function withRates(
  tokens: readonly Token[],
  statement: Statement,
  prices: readonly Price[],
  sum: bigint,
): bigint | undefined {
  const [price] = prices;
  if (!price) return undefined;
  const isFinal = price.rank === 'net' || price.rank === 'total' || price.asked;
  // "100% cotton" describes the goods, and a rate before a final price is already in it.
  const rates = statement.rates.filter((index) => {
    const describes =
      at(tokens, index + 1).kind === 'percent' &&
      at(tokens, index + 2).kind === 'word' &&
      !['plus', 'and', 'add', 'minus', 'pay'].includes(at(tokens, index - 1).kind);
    return !describes && !(index < price.index && (price.rank === 'net' || price.rank === 'total'));
  });
  const [rate] = rates;
  if (rate === undefined) {
    const isReduced = prices.some(({ link }) => link === 'minus');
    const hasSaving = statement.prices.some(
      ({ role, index }) => role === 'saving' && (!isFinal || (index > price.index && price.rank !== 'net')),
    );
    return hasSaving || (statement.hasOffer && !isReduced && !isFinal) ? undefined : sum;
  }
  const isAlone = rates.length === 1 && statement.prices.length === 1 && price.rank !== 'net';
  const factor = isAlone ? factorOf(tokens, rate, price) : undefined;
  const value = factor === undefined ? undefined : multiply(sum, factor);
  return value !== undefined && value % CENT === 0n ? value : undefined;
}

/** A number with no currency needs more support from its sentence than one with a currency. */
function isCredible(tokens: readonly Token[], statement: Statement, { token, index, asked }: Price): boolean {
  if (token.unsure) return false;
  if (token.kind === 'money') return true;
  // Beside real prices, a small one is as likely a quantity: "$20, actually make that 2".
  if (
    isWholeBelow(token.value, 10n) &&
    statement.prices.some((other) => other.token.kind === 'money') &&
    at(tokens, index - 1).kind !== 'fee'
  )
    return false;
  if (!token.weak) return true;
  if (statement.together && statement.prices.length > 1) return true;
  const [before, after] = [at(tokens, index - 1), at(tokens, index + 1)];
  const hasVerb = statement.hasPayVerb || statement.hasBuyVerb;
  if (/\.\d|[十百千万]/.test(token.text) && after.kind !== 'word') return hasVerb;
  if (!endsClause(after) || token.text.length > 4 || asked) return false;
  return endsClause(before) ? hasVerb : statement.hasPayVerb && before.kind !== 'buy';
}

/** The one amount that the statement asks to pay, if there is no doubt about it. */
export function findTotal(tokens: readonly Token[], statement: Statement): Amount | undefined {
  const { prices: all, counts } = statement;
  if (statement.doubtful || statement.stopped || statement.correcting || counts.length > MAX_FIGURES) return undefined;
  if (statement.isQuestion && !(statement.isPolite && (statement.hasPayVerb || statement.hasBuyVerb))) return undefined;
  const wanted = all.filter(({ role }) => role === 'wanted');
  const prices = wanted.length > 1 ? conclusive(wanted) : wanted;
  const first = prices?.[0];
  if (!prices || !first || !addUp(prices, statement)) return undefined;
  if (!prices.every((price) => isCredible(tokens, statement, price))) return undefined;

  const isExplicit = first.asked || first.rank === 'net';
  for (const other of all) {
    if (other.role === 'vague' && !(other.index < first.index && (isExplicit || first.rank === 'total')))
      return undefined;
    if (other.role === 'aside' && !isExplicit) return undefined;
    // "Pay $200. No, don't pay the $200."
    if (
      other.role === 'negated' &&
      other.index > first.index &&
      (other.token.value === first.token.value || prices.length > 1)
    )
      return undefined;
  }
  const isHearsay = first.dated && !statement.hasPayVerb && !statement.hasBuyVerb;
  if (
    isHearsay ||
    (first.rank === 'list' &&
      prices.length === 1 &&
      statement.rates.length === 0 &&
      !statement.hasPayVerb &&
      !statement.hasBuyVerb)
  )
    return undefined;

  const lines =
    counts.length === 0 && prices.every(({ per }) => per === '')
      ? prices.map(({ token }) => token.value)
      : extend(tokens, counts, prices);
  const sum = lines?.reduce((value, line, i) => (prices[i]?.link === 'minus' ? value - line : value + line), 0n);
  const value = sum === undefined ? undefined : withRates(tokens, statement, prices, sum);
  // A bare figure is in the currency of the prices around it: "Send $50, make that 65".
  const own = denominationOf(prices);
  const denomination = own === undefined ? denominationOf(all) : own;
  return value === undefined || value <= 0n || denomination === null ? undefined : { value, denomination };
}
