import type { Reading } from './reading.js';

export const GRAMMAR_VERSION: number = 1;

const ONE_PRICE = /^\D*?([¥$]?)(\d{1,12})(?:\.(\d{1,2}))?(元|块)?\D*$/;
const OBJECTION = /别|不要|取消|don't|cancel|wait/i;
const CEILING = /不超过|以内|预算|under|at most/i;

/** Reads one price in digits with a yuan or dollar mark, and abstains on anything else. */
export function readAmount(text: string): Reading {
  const language = /\p{Script=Han}/u.test(text) ? 'zh' : 'en';
  const objection = OBJECTION.test(text);
  const [, symbol, whole, fraction = '', unit] = ONE_PRICE.exec(text) ?? [];
  if (!whole || !(symbol || unit)) return { total: null, ceiling: null, mentions: [], objection, language };
  const value = `${whole}.${fraction.padEnd(2, '0')}`;
  const stated =
    symbol === '$' ? { value, currency: null, candidates: ['USD'] } : { value, currency: 'CNY', candidates: ['CNY'] };
  const ceiling = CEILING.test(text) ? { ...stated, inclusive: true } : null;
  const mentions = [{ value, currency: stated.currency }];
  return { total: objection || ceiling ? null : stated, ceiling, mentions, objection, language };
}
