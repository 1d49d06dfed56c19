import { hasChinese } from '#core/amounts';
import { hasPrice } from './clauses.js';
import { has, is, isAny, isUnknown, type Roles, WARES, withoutFillers, type Word } from './words.js';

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
    if (isAny(head, [...WARES, 'merchant']) && /^(home|回家)$/.test(word.text)) break;
    if (head && endsPhrase && !is(word, ...WARES) && !is(head, 'measure', 'serving')) break;
    if (
      isUnknown(word) ||
      is(word, ...WARES, 'merchant', 'money', 'place', 'contact', 'document') ||
      (!head && is(word, 'measure')) ||
      (!head && is(word, 'price', 'total'))
    )
      head = word;
    else if (head && isUnknown(head) && is(word, 'detail') && !hasChinese(word.text)) head = word;
  }
  return head;
}

/** "Order status", "transfer of $50", 结余7元 and 付款金额 are nouns. An object starts as a noun phrase does. */
function startsAsObject({ opening, verb, object }: Phrase): boolean {
  const [first] = withoutFillers(object);
  if (!first || has(opening, 'request', 'polite', 'please', 'wish', 'offer', 'confirm')) return true;
  if (is(first, 'price', 'total', 'limit', 'money') || first.text === 'of')
    return is(first, 'money') && !hasChinese(first.text);
  const isName =
    /^(买|下单)$/.test(verb.text) &&
    !opening.some(isUnknown) &&
    object.length <= 4 &&
    withoutFillers(object).every(isUnknown);
  return !isUnknown(first) || isName || isAny(headOf(object), WARES) || (hasPrice(object) && !hasChinese(first.text));
}

/** After "and" comes another thing to buy. In "pay $90 a month and barely get a signal" something else does. */
function turnsIntoStory(object: readonly Word[]): boolean {
  // In "buy the ticket take the ride" an unknown verb starts a second clause.
  const startsClause = (word: Word, at: number): boolean =>
    isUnknown(word) &&
    !hasChinese(word.text) &&
    isAny(object[at - 1], WARES) &&
    is(object[at + 1], 'definite', 'article');
  if (object.some(startsClause)) return true;
  const index = object.findIndex(({ text }) => text === 'and');
  const more = object.slice(index + 1);
  const [first] = more;
  if (index < 0 || !first) return false;
  return (
    (isUnknown(first) || is(first, 'merchant')) &&
    more.filter(isUnknown).length > 0 &&
    !isAny(headOf(more), [...WARES, 'detail'])
  );
}

/** "Get", 来 and their like order only what is known to be for sale, or is given with its price or its seller. */
function fitOfWeakVerb({ opening, verb, object }: Phrase): Fit {
  const thing = [...opening, ...object];
  const head = headOf(object) ?? opening.findLast((word) => is(word, ...WARES, 'merchant'));
  const isPriced = hasPrice(thing) && has(thing, 'definite', 'of', 'article', 'measure', 'serving');
  // "Send me the bill" and 开个发票 ask for a paper, and 选个耳机 for advice.
  if (
    is(head, 'document') ||
    (is(object.at(-1), 'document') && is(object.at(-2), 'of')) ||
    (verb.text === '选' && has(opening, 'request'))
  )
    return undefined;
  // 叫同事带杯咖啡 has someone else do it.
  if (verb.text === '叫' && (is(object[0], 'person') || /^[小老]$/.test(object[0]?.text ?? ''))) return undefined;
  // "Grab my coffee" fetches what is already paid for.
  if (
    /^(grab|fetch|bring me)$/.test(verb.text) &&
    object[0]?.text === 'my' &&
    !has(object, 'usual', 'merchant', 'number')
  )
    return 'tentative';
  // "Get the kettle on".
  if (/^(on|off|out|in|up)$/.test(object.at(-1)?.text ?? '')) return undefined;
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
    (is(head, 'merchant') ||
      (verb.text === '叫' && has(opening, 'merchant')) ||
      object.some((word, at) => is(word, 'seller') && is(object[at + 1], 'merchant')))
  )
    return 'named';
  // Chinese names of dishes are too many to list, but 点一份 orders nothing else.
  if (
    object.some(({ text }) => (text === '份' && /^[点叫整]/.test(verb.text)) || (text === '个' && verb.text === '点'))
  )
    return 'named';
  // In "a latte flavoured with vanilla" the goods are not the last word, which leaves only a wish.
  if (has(object, 'goods') && !has(object, 'ambiguous') && has(object, 'article', 'number')) return 'tentative';
  return object.some((word) => isUnknown(word) || is(word, ...WARES, 'contact', 'money')) ? undefined : 'refersBack';
}

/** "Put $20 on my card", "add the data pack" and 存50话费 pay. "Put the kettle on" and "add milk" do not. */
function fitOfAmbiguousVerb({ opening, verb, object }: Phrase): Fit {
  const thing = [...opening, ...object];
  const paysAmount =
    !has(object, 'limit') &&
    hasPrice(withoutFillers(object).slice(0, 3)) &&
    is(withoutFillers(object)[0], 'number', 'currency', 'article', 'measure') &&
    has(thing, 'merchant', ...WARES);
  const isPricedThing = hasChinese(verb.text) && hasPrice(opening) && has(opening, 'of');
  return paysAmount ||
    isPricedThing ||
    has(thing, 'subscription', 'bill') ||
    (verb.text === '补' && has(object, 'serving'))
    ? 'named'
    : undefined;
}

/** In "pay $9 whenever" and "pay the bill eventually" an unknown word follows a whole object, and may say when. */
function endsInAdverb(object: readonly Word[]): boolean {
  const words = withoutFillers(object);
  const [before, last] = words.slice(-2);
  if (!last || !isUnknown(last) || hasChinese(last.text)) return false;
  return is(before, 'bill') || (is(before, 'number', 'currency') && !has(words, 'definite', 'article', 'preposition'));
}

/** 充100送20 and 买会员免广告 are promotions. */
function isPromotion({ opening, verb, object }: Phrase): boolean {
  const words = [...opening, verb, ...object];
  return words.some(({ text }, index) => {
    const [before, after] = [words[index - 1], words[index + 1]];
    if (text === '免') return after !== undefined && !is(after, 'detail', 'fee');
    const isBonus = is(after, 'number', ...WARES) && !has(words.slice(index), 'place');
    return text === '送' && isBonus && is(before, 'number', 'currency', 'measure', ...WARES);
  });
}

/** Verbs that mean paying only with one of these in their object, or with no object to speak of. */
const PAYS_ONLY_FOR: Readonly<Record<string, Roles | undefined>> = {
  charge: ['method', 'currency'],
  'check out': ['cart', 'glue', 'currency'],
  renew: ['subscription', 'merchant', 'bill', 'currency'],
  unlock: ['subscription', 'ambiguous', 'currency'],
  restart: ['subscription', 'currency'],
  tip: ['person', 'number'],
  'pick up': ['article', 'number'],
};

/** "Charge my phone", "check out these boots" and 订个会议室 use a verb of paying in another sense. */
function hasOtherSense({ verb, object }: Phrase): boolean {
  const nouns = object.filter(
    (word) => isUnknown(word) || is(word, ...WARES, 'place', 'merchant') || word.text === 'account',
  );
  const needed = PAYS_ONLY_FOR[verb.text];
  const own = object.filter((word) => !is(word, 'definite'));
  if (needed) return nouns.length > 0 && !has(own, ...needed);
  return (
    is(verb, 'pay') &&
    !verb.text.includes('车') &&
    nouns.length > 0 &&
    nouns.every((word) => is(word, 'place')) &&
    !has(object, 'preposition', 'deliver', 'merchant', 'currency')
  );
}

export function fitOf(phrase: Phrase): Fit {
  const { opening, verb, object } = phrase;
  const thing = [...opening, ...object];
  if (!startsAsObject(phrase) || turnsIntoStory(object) || isPromotion(phrase) || hasOtherSense(phrase))
    return undefined;
  if (is(verb, 'ambiguous')) return fitOfAmbiguousVerb(phrase);
  if (!is(verb, 'buy', 'pay', 'send')) return fitOfWeakVerb(phrase);
  if (!is(verb, 'buy') && endsInAdverb(object)) return undefined;
  if (is(verb, 'send')) {
    if (hasPrice(thing) || (isAny(headOf(object), WARES) && !is(headOf(object), 'document'))) return 'named';
    if (verb.text === '付给' && object.every((word) => is(word, 'person', 'merchant', 'filler'))) return 'refersBack';
    return has(thing, 'merchant', 'money') || /transfer|转|汇/.test(verb.text) ? 'tentative' : undefined;
  }
  if (hasPrice(thing) || has(thing, 'merchant', ...WARES) || /[车的]$/.test(verb.text)) return 'named';
  const unknown = object.filter(isUnknown).length;
  if (unknown === 0) return 'refersBack';
  const isParticular =
    has(opening, 'request', 'polite', 'please', 'offer') ||
    is(withoutFillers(object)[0], 'article', 'definite', 'number', 'measure', 'person');
  if (!is(verb, 'buy') || unknown > MAX_UNKNOWN) return undefined;
  return isParticular ? 'named' : 'tentative';
}
