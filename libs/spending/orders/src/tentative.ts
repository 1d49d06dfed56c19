import { hasChinese } from '#core/amounts';
import { hasPrice } from './clauses.js';
import type { Phrase } from './objects.js';
import { ASKING } from './openings.js';
import { FILLERS, has, is, isAny, isUnknown, type Roles, WARES } from './words.js';

// Phrases that have the form of an order, but are as often something else.

/** 买咖啡 18元 and 打车 23 are also how people note what they have spent, and 买杯咖啡排半小时 is a complaint. */
export function mayBeNote({ opening, verb, object }: Phrase, isPriced: boolean): boolean {
  // "Rent $900", 本月支付7元 and 共付9元 state a figure.
  const isNoun =
    opening.length === 0
      ? is(verb, 'goods') && !verb.text.includes(' ') && !has(object, 'to', 'merchant', ...FILLERS)
      : (is(opening.at(-1), 'period', 'total', 'price') && !is(opening.at(-1), 'together')) ||
        (verb.text === '续费' && is(opening.at(-1), ...WARES, 'merchant'));
  if (isNoun && is(object[0], 'number', 'currency') && hasPrice(object) && !has(object, ...WARES, 'measure'))
    return true;
  if (!hasChinese(verb.text) || has(opening, ...ASKING, 'now', 'filler') || is(verb, 'request')) return false;
  const lastWare = object.findLastIndex((word) => isAny(word, WARES) && !is(word, 'serving'));
  const trailing = lastWare < 0 ? [] : object.slice(lastWare + 1);
  if (is(object[0], 'number') && is(verb, 'pay') && object.filter(isUnknown).length > 2 && !has(object, 'to', 'of'))
    return true;
  if (trailing.filter(isUnknown).length > 2 && !has(trailing, 'preposition', 'deliver', 'adjust')) return true;
  const isBare = (isAny(object[0], WARES) || verb.text === '打车') && !has(object, 'measure', 'serving', 'filler');
  return isPriced && opening.length === 0 && isBare;
}

/** 又要交话费 and "I'll get a cab" say what has to be done or what the user will do, and 点外卖用美团 is a slogan. */
export function mayBeStatement({ opening, verb, object }: Phrase): boolean {
  const words = [...opening, verb, ...object];
  if (/^(i'll|i will|let me|lemme|i'm gonna|imma|we'll) (get|grab)$/.test(verb.text))
    return !has(words, 'please', 'merchant', 'currency', 'usual', 'detail', 'pronoun');
  if (
    !hasChinese(verb.text) ||
    has([...opening, ...object], ...ASKING, 'now', 'measure', 'serving', 'definite') ||
    is(verb, 'request')
  )
    return false;
  const modal = opening.length > 0 ? opening.at(-1) : verb;
  if (/^(还?要|需要|得)$/.test(modal?.text ?? '') && object.length > 0 && !has(object, 'of')) return true;
  const isGeneric = opening.length === 0 && (isAny(object[0], WARES) || verb.text === '打车');
  const describes = is(object[1], 'of') && object.slice(2).some(isUnknown) && !has(object.slice(2), ...WARES);
  return isGeneric && (describes || (has(object, 'merchant') && object.length <= 3) || object[1]?.text === '选');
}

/** "Can you order pizza?" may ask what the assistant is able to do. "Can you order me a pizza?" does not. */
export function asksAbility({ opening, object }: Phrase): boolean {
  const particular: Roles = ['article', 'definite', 'pronoun', 'number', 'measure', 'serving', 'please', 'person'];
  const words = [...opening, ...object];
  const isForUser = words.some(({ text }) => /^(for )?(me|us)$/.test(text)) || has(words, 'please');
  // "Would you buy these?" asks for an opinion.
  if (opening[0]?.text === 'would you' && !isForUser) return true;
  return !isForUser && !has(words, ...particular) && !words.some((word) => is(word, 'filler') && hasChinese(word.text));
}
