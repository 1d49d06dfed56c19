import { hasChinese } from '#amounts';
import { type Clause, hasPrice, isAsking, textOf } from './clauses.js';
import { type Fit, fitOf, type Phrase } from './objects.js';
import {
  DESCRIPTION,
  FILLERS,
  has,
  is,
  isAny,
  isInNoun,
  isUnknown,
  mayNameTime,
  type Roles,
  VERBS,
  WARES,
  withoutFillers,
  type Word,
} from './words.js';

/** A clause in the form of an order: opening words, a verb of buying or paying, and its object. */
export interface Request {
  /** From the start of the clause to the end of the object. */
  readonly words: readonly Word[];
  /** What follows the object without punctuation. It is read as a clause of its own. */
  readonly rest: readonly Word[];
  /** "I want a latte" and 买咖啡 18元 may be orders, or a wish and a note of an expense. */
  readonly isTentative: boolean;
  /** It names nothing, and so refers to what was spoken of before: "buy it", 来一个. */
  readonly refersBack: boolean;
  /** Its verb has other senses, so it is an order only if one of these was spoken of before. */
  readonly needs?: Roles;
  /** Its verb may also mean choosing or fetching. */
  readonly isWeak: boolean;
  readonly isTransfer: boolean;
  /** It sends money to someone whose name is not a merchant's. */
  readonly namesStranger: boolean;
}

/** The user asks for an act. The assistant offers one, and may do so in a question. */
export type Speaker = 'user' | 'assistant';

export const ASKING: Roles = ['request', 'polite', 'please'];
const USER_LEADS: Roles = [
  ...FILLERS,
  ...ASKING,
  'yes',
  'wish',
  'also',
  'then',
  'and',
  'correction',
  'proceed',
  'together',
  'no',
];
const LEADS: Record<Speaker, Roles> = {
  user: USER_LEADS,
  assistant: [...USER_LEADS, 'offer', 'confirm', 'definite', 'to'],
};

/** Whether the words say which thing is meant: 昨天那家的麻辣烫, 我的会员. A subject, as in 小王帮我买, does not. */
function isTopic(words: readonly Word[]): boolean {
  const describes = (word: Word, index: number): boolean => {
    const after = words.slice(index + 1);
    if (is(word, 'past')) return has(after, 'definite', 'of');
    if (is(word, 'subject') && !is(word, 'filler')) return is(after[0], 'of', 'definite', 'merchant', ...WARES);
    if (is(word, 'person')) return has(after, 'of', 'definite') || isAny(after[0], WARES);
    // In 刚才点的 the verb describes the thing.
    return (
      isUnknown(word) ||
      isAny(word, DESCRIPTION) ||
      is(word, 'yes', 'proceed') ||
      is(after[0], 'of') ||
      isInNoun(words, index)
    );
  };
  const isKnown = has(words, 'merchant', 'and', ...WARES) || hasPrice(words) || has(words, 'pronoun', 'definite');
  return words.every(describes) && (isKnown || !words.some((word) => isUnknown(word) || is(word, 'place')));
}

/** Before 帮我, a name may hold characters that are words of their own: 京东上的特仑苏. In 爱奇艺又给我续费 the last one is. */
function namesThing(words: readonly Word[]): boolean {
  const isInName = (word: Word): boolean =>
    isUnknown(word) || isAny(word, DESCRIPTION) || (word.text.length === 1 && is(word, 'predicate', 'yes'));
  return (
    has(words, 'merchant', ...WARES) &&
    has(words, 'of') &&
    words.every(isInName) &&
    !is(words.at(-1), 'predicate', 'person', 'also')
  );
}

/** Chinese puts the thing, the shop and the recipient before the verb: 早饭 帮我 在美团 给我妈 点. */
function isChineseOpening(words: readonly Word[], speaker: Speaker): boolean {
  const leads = LEADS[speaker];
  const start = words.findIndex((word) => !isAny(word, leads) || is(word, 'preposition'));
  if (start < 0) return true;
  const endsTopic = (word: Word): boolean =>
    is(word, ...ASKING, 'seller', 'to') || word.text === '把' || (speaker === 'assistant' && is(word, 'offer'));
  const length = words.slice(start).findIndex(endsTopic);
  const topic = words.slice(start, length < 0 ? undefined : start + length);
  const phrases = words.slice(start + topic.length);
  while (isAny(topic.at(-1), leads) && !is(topic.at(-1), 'number', 'price')) topic.pop();
  const fits = (word: Word, index: number): boolean =>
    isUnknown(word) ||
    is(word, ...leads, ...DESCRIPTION, 'contact', 'balance') ||
    (is(word, 'subject') && is(phrases[index - 1], 'preposition', 'request')) ||
    has(phrases.slice(index + 1, index + (is(word, 'past') ? 7 : 3)), 'of', 'definite') ||
    isInNoun(phrases, index);
  return (isTopic(topic) || (is(phrases[0], 'request') && namesThing(topic))) && phrases.every(fits);
}

function isOpening(words: readonly Word[], verb: Word, speaker: Speaker): boolean {
  // "No, book it" has its comma. Without one, the word may negate the verb.
  if (words.some((word) => is(word, 'no') && word.text !== 'no' && word.text !== 'nah')) return false;
  if (hasChinese(verb.text) || words.some(({ text }) => hasChinese(text))) return isChineseOpening(words, speaker);
  return words.every((word) => isAny(word, LEADS[speaker]) || is(word, 'merchant'));
}

/** In 农夫山泉买三箱 the unknown words are the thing, unless they have the form of a person's name, as 小王 has. */
function isCountedName(opening: readonly Word[], verb: Word, following: readonly Word[]): boolean {
  const [count, measure, ...rest] = withoutFillers(following);
  return (
    (/^(买|订|下单)$/.test(verb.text) || (/^[来点]$/.test(verb.text) && is(measure, 'serving'))) &&
    opening.every((word) => isUnknown(word) || is(word, ...WARES, 'detail', 'need', 'filler')) &&
    !/^[小老阿].$/.test(textOf(opening)) &&
    is(count, 'number') &&
    is(measure, 'serving', 'measure') &&
    rest.length === 0
  );
}

/** Whether the word still belongs to the object of the verb. */
function continuesObject(word: Word, index: number, words: readonly Word[], speaker: Speaker): boolean {
  const [before, after] = [words[index - 1], words[index + 1]];
  // The assistant speaks of "your order". A user who says "pay your bills" gives advice.
  if (word.text === 'your' || word.text === 'you') return speaker === 'assistant';
  if (mayNameTime(words, index)) return false;
  // 就 starts a predicate, unless it points at something.
  if (word.text === '就') return !after || is(after, 'definite', 'number', 'deliver');
  if (is(word, 'subject') && !is(word, 'detail'))
    return (
      hasChinese(word.text) && (is(before, 'preposition', 'deliver') || has(words.slice(index + 1, index + 4), 'of'))
    );
  if (
    isUnknown(word) ||
    is(word, ...DESCRIPTION, 'deliver', 'contact', 'quote', 'correction', 'balance', 'doubt', 'onHand')
  )
    return !is(word, 'predicate', 'past') || is(word, 'of', 'detail') || isInNoun(words, index);
  if (is(word, 'not')) return is(after, 'detail');
  // After 买个45的, a character such as 灯 is part of a name.
  if (
    is(word, 'other') &&
    word.text.length === 1 &&
    hasPrice(words.slice(0, index)) &&
    has(words.slice(0, index), 'of')
  )
    return true;
  if (is(word, 'need') && isAny(after, WARES) && index > 0) return true;
  if (is(word, 'past')) return hasChinese(word.text) && has(words.slice(index + 1), 'definite', 'of');
  // In 买上次买的 and 点好吃的 the word describes the thing.
  return (after?.text === '的' && is(word, ...VERBS, 'predicate', 'need')) || (index > 0 && isInNoun(words, index));
}

/** In 帮我把话费交了 and 付了吧 the particle urges. Otherwise, as in 买了一杯, it reports. */
function urges({ opening, object }: Phrase, after: readonly Word[]): boolean {
  const isAsked =
    has(opening, ...ASKING, 'now', 'together') || opening.some(({ text }) => text === '把' || text === '你');
  const isLast = !is(after[1], ...WARES, 'number', 'measure', 'not', 'question');
  return isLast && object.length === 0 && (isAsked || /^[吧呗]/.test(after[1]?.text ?? ''));
}

/** 买咖啡 18元 and 打车 23 are also how people note what they have spent, and 买杯咖啡排半小时 is a complaint. */
function mayBeNote({ opening, verb, object }: Phrase, isPriced: boolean): boolean {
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
function mayBeStatement({ opening, verb, object }: Phrase): boolean {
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
function asksAbility({ opening, object }: Phrase): boolean {
  const particular: Roles = ['article', 'definite', 'pronoun', 'number', 'measure', 'serving', 'please', 'person'];
  const words = [...opening, ...object];
  const isForUser = words.some(({ text }) => /^(for )?(me|us)$/.test(text)) || has(words, 'please');
  // "Would you buy these?" asks for an opinion.
  if (opening[0]?.text === 'would you' && !isForUser) return true;
  return !isForUser && !has(words, ...particular) && !words.some((word) => is(word, 'filler') && hasChinese(word.text));
}

const UNNAMED_PAYEE = /^(me|us|him|her|driver|他|她|他们|师傅|司机)$/;

function namesStranger({ opening, verb, object }: Phrase): boolean {
  const words = [...opening, verb, ...object];
  if (has(words, 'merchant', ...WARES) || !(is(verb, 'send') || verb.text === 'pay')) return false;
  const isName = (word: Word | undefined): boolean =>
    word !== undefined && (isUnknown(word) || (is(word, 'person') && !UNNAMED_PAYEE.test(word.text)));
  return words.some((word, index) => {
    const next = words[index + (words[index + 1]?.text === 'my' ? 2 : 1)];
    if (word === verb) return isName(next) && (verb.text.endsWith('给') || is(words[index + 2], 'number', 'currency'));
    return (
      is(word, 'to') && (isName(next) || (hasChinese(word.text) && words.slice(index + 1, index + 3).some(isUnknown)))
    );
  });
}

/** 话费空了再充 puts paying off, where 那个再来一份 asks for another. */
function waitsForTopic(opening: readonly Word[], following: readonly Word[]): boolean {
  const then = opening.findIndex((word) => is(word, 'then'));
  return then > 0 && opening.slice(0, then).some(isUnknown) && !has(following, 'measure', 'serving');
}

function needsOf(verb: Word, fit: Fit, speaker: Speaker): Roles | undefined {
  // The user's bare "buy it" is an order. The assistant's bare "Ready to order?" offers nothing in particular.
  if (fit !== 'refersBack' || (speaker === 'user' && is(verb, 'buy', 'pay'))) return undefined;
  return is(verb, 'open') ? ['subscription', 'currency'] : [...WARES, 'currency', 'merchant'];
}

/** 买的 and 点过 describe, 买不起 complains and 买到了 reports. In 打车到机场 the same word starts a destination. */
function isDescribing(verb: Word, [next]: readonly Word[]): boolean {
  if (verb.text.endsWith('车') && next?.text === '到') return false;
  return /^(的|过|不|得|起|到了?|完|错)$/.test(next?.text ?? '');
}

function requestAt(clause: Clause, index: number, speaker: Speaker, isPriced: boolean): Request | undefined {
  const { words } = clause;
  const [opening, verb, following] = [words.slice(0, index), words[index], words.slice(index + 1)];
  if (!verb || isDescribing(verb, following)) return undefined;
  if (waitsForTopic(opening, following)) return undefined;
  if (
    !(isOpening(opening, verb, speaker) || isCountedName(opening, verb, following)) ||
    (speaker === 'user' && is(verb, 'past', 'offering') && !(is(verb, 'offering') && has(opening, 'polite')))
  )
    return undefined;
  const length = following.findIndex((word, at) => !continuesObject(word, at, following, speaker));
  const phrase = { opening, verb, object: following.slice(0, length < 0 ? undefined : length) };
  let rest = following.slice(phrase.object.length);
  if (is(rest[0], 'perfect')) {
    if (!urges(phrase, rest) && !(speaker === 'assistant' && isAsking(clause) && rest.length === 1)) return undefined;
    rest = rest.slice(1);
  }
  const isPolite = has([...opening, verb, ...rest.slice(0, 1)], 'polite');
  const mayAsk = isPolite || speaker === 'assistant';
  if (is(rest[0], 'polite') || (mayAsk && /^[吗么不]$/.test(rest[0]?.text ?? ''))) rest = rest.slice(1);
  // "Order an espresso in Italy and they stare" goes on as a story.
  if (is(phrase.object.at(-1), 'and') && is(rest[0], 'subject')) return undefined;
  const fit = fitOf(phrase);
  const isWish = is(verb, 'wish') || opening.some((word) => is(word, 'wish') && !is(word, 'request'));
  const isQuestion = isAsking(clause) && !is(rest[0], 'subject', 'arrival');
  // In 我要追剧 the verb only leads to another.
  if (
    speaker === 'user' &&
    fit === 'refersBack' &&
    is(verb, 'take') &&
    phrase.object.length === 0 &&
    withoutFillers(rest).length > 0
  )
    return undefined;
  if (!fit || (isQuestion && !mayAsk && !isWish)) return undefined;
  const isUnsure = (isWish && (isQuestion || !has(words, 'please', 'now'))) || (isPolite && asksAbility(phrase));
  return {
    words: words.slice(0, words.length - rest.length),
    rest,
    isTentative:
      fit === 'tentative' ||
      (speaker === 'user' && (isUnsure || mayBeNote(phrase, isPriced) || mayBeStatement(phrase))),
    refersBack: fit !== 'named',
    needs: needsOf(verb, fit, speaker),
    isWeak: !is(verb, 'buy', 'pay', 'send'),
    isTransfer: is(verb, 'send') && !has(phrase.object, ...WARES),
    namesStranger: namesStranger(phrase),
  };
}

/** The order that the clause starts with, if it starts with one. `isPriced` is whether its message names any price. */
export function findRequest(clause: Clause, speaker: Speaker, isPriced: boolean): Request | undefined {
  let found: Request | undefined;
  for (const [index, word] of clause.words.entries()) {
    if (!isAny(word, VERBS)) continue;
    const request = requestAt(clause, index, speaker, isPriced);
    // In 我要买 and 要帮你续吗, the first verb only leads to the second.
    if (request && !(request.refersBack && has(request.rest, ...VERBS))) return request;
    found ??= request;
  }
  return found;
}
