import { hasChinese } from '#core/amounts';
import { type Clause, hasPrice, isAsking } from './clauses.js';
import { type Fit, fitOf, type Phrase } from './objects.js';
import { ASKING, isCountedName, isOpening, type Speaker } from './openings.js';
import { asksAbility, mayBeNote, mayBeStatement } from './tentative.js';
import {
  DESCRIPTION,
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
