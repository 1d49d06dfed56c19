import type { Statement } from './clauses.js';
import { CENT, multiply, ONE } from './decimal.js';
import type { Price } from './prices.js';
import { at, endsClause, type Token } from './token.js';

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

/** The sum after any percentage or 折. Undefined when an offer is mentioned and it is unclear whether the sum includes it. */
export function withRates(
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
