import { GRAMMAR_VERSION, readAmount, type Stated, statedMinor } from '#amounts';
import { type Money, toMinor } from '#money';
import type { Said, Words } from './domain/amount-check.js';

/** Reads the user's words. The model's figure is used only to convert units, never to choose a reading. */
export function readWords(text: string, { amountMinor, currency }: Money): Words {
  const { total, ceiling, mentions, objection, language } = readAmount(text);
  const said = (stated: Stated): Said => {
    // "转两百五" names no currency, yet nobody who says it means dollars.
    const isOther = stated.candidates === null && (stated.currency ?? currency) !== currency;
    return {
      value: stated.value,
      currency: stated.currency,
      minor: isOther ? undefined : statedMinor(stated, currency),
    };
  };
  const isUnclear =
    !total &&
    !ceiling &&
    mentions.some(
      (mention) => (mention.currency ?? currency) !== currency || toMinor(mention.value, currency) !== amountMinor,
    );
  return {
    grammar: GRAMMAR_VERSION,
    language,
    total: total ? said(total) : undefined,
    ceiling: ceiling ? { ...said(ceiling), inclusive: ceiling.inclusive } : undefined,
    objects: objection || undefined,
    unclear: isUnclear || undefined,
  };
}
