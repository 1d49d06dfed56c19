import { readStatement, type Statement } from './clauses.js';
import { format } from './decimal.js';
import { classifyFigures, hasChinese } from './figures.js';
import { joinMoneyPhrases } from './money-phrases.js';
import { normalise } from './normalise.js';
import type { Price } from './prices.js';
import type { Mention, Reading, Stated } from './reading.js';
import { tokenise } from './tokenise.js';
import { denominationOf, findTotal, type Amount } from './total.js';

/** Recorded with each reading. Raise it whenever a release reads some text differently. */
export const GRAMMAR_VERSION: number = 1;

function state({ value, denomination }: Amount, chinese: boolean): Stated {
  const currency = denomination ? denomination.currency : chinese ? 'CNY' : null;
  return { value: format(value, 2), currency, candidates: denomination?.candidates ?? null };
}

function lowestCeiling({ prices }: Statement): Price | undefined {
  let lowest: Price | undefined;
  for (const price of prices) {
    if (price.role === 'ceiling' && (!lowest || price.token.value < lowest.token.value)) lowest = price;
  }
  return lowest;
}

function isWithin(total: Amount, { token, inclusive }: Price): boolean {
  return inclusive ? total.value <= token.value : total.value < token.value;
}

/** Reads what a person's own words, in Chinese or English, say about an amount to pay. Linear in the text; never throws. */
export function readAmount(text: string): Reading {
  const normal = normalise(text);
  const chinese = hasChinese(normal);
  const tokens = joinMoneyPhrases(tokenise(normal));
  classifyFigures(tokens, chinese);

  const mentions: Mention[] = [];
  for (const { kind, value, unit } of tokens) {
    if (kind === 'money') mentions.push({ value: format(value, 0), currency: unit?.currency ?? null });
  }
  const statement = readStatement(tokens);
  const ceiling = lowestCeiling(statement);
  const found = findTotal(tokens, statement);
  const total = found && (!ceiling || isWithin(found, ceiling)) ? state(found, chinese) : null;
  const denomination = ceiling && (ceiling.token.unit ?? denominationOf(statement.prices) ?? undefined);
  return {
    total,
    ceiling: ceiling
      ? { ...state({ value: ceiling.token.value, denomination }, chinese), inclusive: ceiling.inclusive }
      : null,
    mentions,
    objection: total === null && (statement.stopped || statement.deferred || statement.refuses),
    language: chinese ? 'zh' : 'en',
  };
}
