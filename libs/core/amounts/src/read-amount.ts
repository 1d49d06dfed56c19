import { readStatement, type Statement } from './clauses.js';
import { format } from './decimal.js';
import { classifyFigures } from './figures.js';
import { joinMoneyPhrases } from './money-phrases.js';
import { checkNeighbours } from './neighbours.js';
import { hasChinese, normalise } from './normalise.js';
import { possiblePrices, roleOf } from './price-list.js';
import type { Price } from './prices.js';
import { quantityOf } from './quantities.js';
import type { Mention, Reading, Stated, StatedPrice } from './reading.js';
import { settleSenses } from './senses.js';
import { tokenise } from './tokenise.js';
import { denominationOf, findTotal, type Amount } from './total.js';

/** Recorded with each reading. Raise it whenever a release reads some text differently. */
export const GRAMMAR_VERSION: number = 2;

export interface ReadOptions {
  /** The caller has established that the text orders a payment now, so only doubts about the amount remain. */
  readonly isOrder?: boolean;
}

function state({ value, denomination }: Amount, chinese: boolean): Stated {
  const currency = denomination ? denomination.currency : chinese ? 'CNY' : null;
  return { value: format(value, 2), currency, candidates: denomination?.candidates ?? null };
}

function lowestCeiling({ prices }: Statement): Price | undefined {
  let lowest: Price | undefined;
  for (const price of prices) {
    if (price.role === 'ceiling' && !price.isFee && (!lowest || price.token.value < lowest.token.value)) lowest = price;
  }
  return lowest;
}

function isWithin(total: Amount, { token, inclusive }: Price): boolean {
  return inclusive ? total.value <= token.value : total.value < token.value;
}

/** Reads what a person's own words, in Chinese or English, say about an amount to pay. Linear in the text; never throws. */
export function readAmount(text: string, { isOrder = false }: ReadOptions = {}): Reading {
  const normal = normalise(text);
  const chinese = hasChinese(normal);
  const tokens = joinMoneyPhrases(tokenise(normal));
  settleSenses(tokens, isOrder);
  classifyFigures(tokens, chinese);
  checkNeighbours(tokens, text, isOrder);

  const mentions: Mention[] = [];
  for (const { kind, value, unit } of tokens) {
    if (kind === 'money') mentions.push({ value: format(value, 0), currency: unit?.currency ?? null });
  }
  const statement = readStatement(tokens, isOrder);
  const ceiling = lowestCeiling(statement);
  const found = findTotal(tokens, statement);
  const total = found && (!ceiling || isWithin(found, ceiling)) ? state(found, chinese) : null;
  const shared = denominationOf(statement.prices) ?? undefined;
  const stated = ({ token }: Price): Stated =>
    state({ value: token.value, denomination: token.unit ?? shared }, chinese);
  const listed = (price: Price): StatedPrice => ({
    ...stated(price),
    role: roleOf(price, statement),
    isFee: price.isFee,
    isSure: !price.token.unsure && price.token.likeness === 'sure',
    isPerUnit: price.per !== '',
  });
  return {
    total,
    ceiling: ceiling ? { ...stated(ceiling), inclusive: ceiling.inclusive } : null,
    prices: possiblePrices(tokens, statement).map(listed),
    quantity: quantityOf(tokens, statement),
    mentions,
    objection: total === null && (statement.stopped || statement.deferred || statement.refuses),
    language: chinese ? 'zh' : 'en',
  };
}
