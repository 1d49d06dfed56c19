import { hasChinese } from '#amounts';
import { hasPrice } from './clauses.js';
import { has, is, isAny, isUnknown, WARES, withoutFillers, type Word } from './words.js';

/** A verb with the words before it and its object. */
export interface Phrase {
  readonly opening: readonly Word[];
  readonly verb: Word;
  readonly object: readonly Word[];
}

/** How the object suits the verb: it names a purchase, it points at something said before, or it may do neither. */
export type Fit = 'named' | 'refersBack' | 'tentative' | undefined;

/** A name for something that the vocabulary lacks is no longer than this, in Latin words or Chinese characters. */
const MAX_UNKNOWN = 10;

/** The noun that an object is about: the last word before "for", "with" or 给, leaving out details that follow it. */
function headOf(object: readonly Word[]): Word | undefined {
  let head: Word | undefined;
  for (const word of object) {
    const endsPhrase = is(word, 'preposition', 'and', 'deliver', 'adjust', 'limit') || word.text === 'of';
    if (head && endsPhrase && !is(word, ...WARES) && !is(head, 'measure', 'serving')) break;
    if (isUnknown(word) || is(word, ...WARES, 'merchant', 'money', 'place') || (!head && is(word, 'measure')))
      head = word;
    else if (head && isUnknown(head) && is(word, 'detail') && !hasChinese(word.text)) head = word;
  }
  return head;
}

/** "Order status" and 支付页面 are nouns. An object starts as a noun phrase does, or the verb is plainly asked for. */
function startsAsObject({ opening, object }: Phrase): boolean {
  const [first] = withoutFillers(object);
  if (!first || !isUnknown(first) || has(opening, 'request', 'polite', 'please', 'wish', 'offer')) return true;
  return isAny(headOf(object), WARES) || hasPrice(object);
}

/** "Get", 来 and their like order only what is known to be for sale, or is given with its price or its seller. */
function fitOfWeakVerb({ opening, verb, object }: Phrase): Fit {
  const thing = [...opening, ...object];
  const head = headOf(object) ?? opening.findLast((word) => is(word, ...WARES, 'merchant'));
  const isPriced = hasPrice(thing) && has(thing, 'definite', 'of', 'article', 'measure', 'serving');
  // 一杯要20块 says what it costs.
  if (verb.text === '要' && hasPrice(object.slice(0, 3)) && !has(object, 'of', 'definite')) return undefined;
  // 滴滴又贵又难叫 ends in the verb too, but nothing in it asks.
  const hasTopic = opening.some((word) => isUnknown(word) || is(word, 'merchant', ...WARES));
  if (
    hasTopic &&
    object.length === 0 &&
    verb.text.length === 1 &&
    !is(opening.at(-1), 'request', 'now', 'filler', 'offer')
  )
    return undefined;
  const isBare = !object.some((word) => isUnknown(word) || is(word, 'detail', 'money'));
  if (is(verb, 'open')) {
    const isForTerm = has(object, 'merchant') && has(object, 'measure');
    if (has(thing, 'subscription') || hasPrice(object) || isForTerm) return 'named';
    return isBare && !has(object, ...WARES, 'merchant') ? 'refersBack' : undefined;
  }
  if ((isAny(head, WARES) && !is(head, 'ambiguous')) || has(object, 'serving') || (isPriced && has(object, 'number')))
    return 'named';
  const isCounted = has(object, 'article', 'measure', 'number');
  if (
    isCounted &&
    (is(head, 'merchant') || object.some((word, at) => is(word, 'seller') && is(object[at + 1], 'merchant')))
  )
    return 'named';
  // Chinese names of dishes are too many to list, but 点一份 orders nothing else.
  if (
    object.some(({ text }) => (text === '份' && /^[点叫整]/.test(verb.text)) || (text === '个' && verb.text === '点'))
  )
    return 'named';
  return object.some((word) => isUnknown(word) || isAny(word, WARES)) ? undefined : 'refersBack';
}

/** "Put $20 on my card", "add the data pack" and 存50话费 pay. "Put the kettle on" and "add milk" do not. */
function fitOfAmbiguousVerb({ opening, object }: Phrase): Fit {
  const thing = [...opening, ...object];
  const paysAmount =
    hasPrice(withoutFillers(object).slice(0, 3)) && !is(object[0], 'definite') && has(thing, 'merchant', ...WARES);
  if (paysAmount || has(thing, 'subscription') || thing.some(({ text }) => /^(bill|balance)|费$/.test(text)))
    return 'named';
  return undefined;
}

export function fitOf(phrase: Phrase): Fit {
  const { opening, verb, object } = phrase;
  const thing = [...opening, ...object];
  if (!startsAsObject(phrase)) return undefined;
  if (is(verb, 'ambiguous')) return fitOfAmbiguousVerb(phrase);
  if (!is(verb, 'buy', 'pay', 'send')) return fitOfWeakVerb(phrase);
  if (is(verb, 'send')) {
    if (hasPrice(thing) || isAny(headOf(object), WARES)) return 'named';
    return has(thing, 'merchant', 'money') || /transfer|转|汇/.test(verb.text) ? 'tentative' : undefined;
  }
  if (hasPrice(thing) || has(thing, 'merchant', ...WARES) || /[车的]$/.test(verb.text)) return 'named';
  const unknown = object.filter(isUnknown).length;
  if (unknown === 0) return 'refersBack';
  return is(verb, 'buy') && unknown <= MAX_UNKNOWN ? 'named' : undefined;
}
