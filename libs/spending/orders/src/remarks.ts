import { type Clause, hasPrice, isAsking } from './clauses.js';
import {
  DESCRIPTION,
  FILLERS,
  has,
  is,
  isAny,
  isInNoun,
  isUnknown,
  mayNameTime,
  OPTIONS,
  type Roles,
  VERBS,
  WARES,
  withoutFillers,
  type Word,
} from './words.js';

/** What a clause that is no request says. */
export type Remark =
  | 'yes'
  | 'goAhead'
  /** Courtesy, a reason, a question about arrival, or how and where the goods are wanted. */
  | 'harmless'
  /** Names goods or a price, and says nothing about them. */
  | 'description'
  | 'correction'
  /** A statement about something else, with no word that could deny, delay, quote or question an order. */
  | 'aside'
  | 'no'
  | 'hold'
  | 'cancel'
  | 'unknown';

const ASSENT: Roles = [...FILLERS, 'yes', 'glue', 'proceed', 'request', 'and', 'anythingElse'];
/** A clause with one of these roles is more than a detail, wherever the word stands. */
const QUALIFIERS: Roles = [
  ...(['cancel', 'hold', 'later', 'if', 'speech', 'writing', 'pretend', 'joke'] as const),
  ...(['self', 'share', 'collect', 'question', 'other', 'elsewhere'] as const),
];
/** The most unknown words in a harmless remark, since a place, a flavour or a reason is short. */
const MAX_UNKNOWN = 10;

function qualifies(word: Word, index: number, words: readonly Word[]): boolean {
  // In 他要看球 and "she wants to watch it" the other act is what the purchase is for.
  const isPurpose =
    is(word, 'other') &&
    /^(看|watch|listen|听听)$/.test(word.text) &&
    is(words[0], 'person', 'subject') &&
    !has(words, 'then', 'filler');
  if (isPurpose) return false;
  const isActing = is(word, 'buy', 'pay', 'send') && !is(word, 'goods', 'fee', 'detail', 'ambiguous');
  return ((isAny(word, QUALIFIERS) && !is(word, 'pause')) || isActing) && !isInNoun(words, index);
}

/** "No onions" and 不要香菜 refuse a detail. "No pizza" and 不要了 refuse the order. */
function refusesOnlyDetails(words: readonly Word[]): boolean {
  return words.every((word, index) => {
    if (!is(word, 'not', 'no') || is(word, 'detail', 'need')) return true;
    const refused = words
      .slice(index + 1)
      .find((each) => !is(each, 'adjust', 'definite', 'glue', 'predicate', 'wish', 'deliver'));
    // 香菜不要 puts the detail first.
    const detail = refused && !isAny(refused, FILLERS) ? refused : word.text === '不要' ? words[index - 1] : undefined;
    // A Chinese noun ends in the word that says what it is: 不要纸吸管.
    const head =
      /^(不要|[别不莫][放加])$/.test(word.text) && !has(words.slice(index + 1), ...VERBS, 'of')
        ? withoutFillers(words).at(-1)
        : undefined;
    const isPlace = /^[别不莫]放$/.test(word.text) && is(head, 'place');
    return isPlace || [detail, head].some((each) => is(each, 'detail', 'fee') && !is(each, 'usual'));
  });
}

function isDetail(words: readonly Word[]): boolean {
  if (mayNameTime(words, 0)) return false;
  const first = words.find(
    (word) => !is(word, ...FILLERS, 'yes', 'request', 'polite', 'and', 'also', 'then', 'wish') || is(word, 'adjust'),
  );
  if (is(first, 'adjust', 'deliver', 'preposition', 'contact', 'not'))
    return (
      !has(words, 'past', 'perfect', 'predicate') ||
      (is(first, 'deliver', 'adjust', 'not') && !has(words, 'past', 'perfect')) ||
      has(words, 'deliver')
    );
  if (
    /^(的|那种)$/.test(withoutFillers(words).at(-1)?.text ?? '') &&
    !has(words, 'predicate', 'past', 'subject', 'person')
  )
    return true;
  if (
    has(words, 'detail') &&
    !has(words, 'subject', 'predicate', 'past', 'perfect', 'person') &&
    words.filter(isUnknown).length <= 3
  )
    return true;
  // "One's for Dana", "I need it to be decaf".
  const fits = (word: Word, index: number): boolean =>
    isUnknown(word)
      ? has(words.slice(0, index), 'preposition')
      : is(word, ...DESCRIPTION, 'glue', 'not', 'wish', 'take', 'yes', 'polite');
  return has(words, 'detail', 'preposition') && words.every(fits);
}

function isDescription(words: readonly Word[]): boolean {
  const isPriced = hasPrice(words);
  const fits = (word: Word, index: number): boolean =>
    isUnknown(word) ||
    isAny(word, DESCRIPTION) ||
    isInNoun(words, index) ||
    (isPriced && is(word, 'yes', 'glue', 'no', 'not'));
  const isKnown =
    has(words, ...WARES, 'merchant', 'fee', 'definite', 'measure', 'price', 'limit') || !words.some(isUnknown);
  const last = withoutFillers(words).at(-1);
  return (
    words.every(fits) &&
    !words.some(({ text }) => text === '就是') &&
    isKnown &&
    (isPriced || (last !== undefined && !isUnknown(last)))
  );
}

function isAssent(words: readonly Word[]): boolean {
  const orders = words.some((word, index) => is(word, 'buy') && is(words[index + 1], 'pronoun'));
  return has(words, 'yes', 'proceed') && !orders && words.every((word) => isAny(word, ASSENT));
}

function refusalIn(words: readonly Word[]): Remark | undefined {
  if (has(words, 'cancel')) return 'cancel';
  const isNegative = has(words, 'not', 'no') && !refusesOnlyDetails(words);
  if (is(words[0], 'pause') && is(words[1], 'correction')) return undefined;
  if (
    is(words[0], 'pause') &&
    has(words, 'currency') &&
    words.slice(1).every((word) => is(word, 'number', 'currency', ...FILLERS))
  )
    return 'correction';
  if (has(words, 'hold') || (has(words, 'later') && has(words, ...VERBS) && !has(words, 'need'))) return 'hold';
  if (words.every((word) => is(word, 'no', ...FILLERS)) && has(words, 'no')) return 'no';
  const negatesVerb = words.some(
    (word, index) =>
      is(word, 'not', 'no') &&
      words.slice(index + 1, index + 3).some((each) => is(each, ...VERBS, 'proceed') && each.text !== 'start'),
  );
  return isNegative && negatesVerb ? 'cancel' : undefined;
}

/** "How long will it take?" and 多久能到 take the order for granted. */
function remarkOnArrival(words: readonly Word[]): Remark | undefined {
  const index = words.findIndex((word) => is(word, 'arrival'));
  if (index < 0 || has(words, 'cancel', 'not', 'hold', 'joke', 'if')) return undefined;
  const before = words.slice(0, index);
  if (!before.every((word) => is(word, ...ASSENT, 'confirm') || isUnknown(word))) return undefined;
  return has(before, 'yes') ? 'yes' : 'harmless';
}

/** 抽屉里还有两盒 takes an order back without a word of refusal. At the start of a clause, 还有 only means "and". */
function saysItIsThere(words: readonly Word[]): boolean {
  return has(words.slice(1), 'onHand') && !has(words, 'need', 'deliver', 'polite', 'wish');
}

/** The remark of a statement that holds no qualifier. */
function plainRemark(words: readonly Word[]): Remark {
  const namesSomething = has(words, ...WARES, ...OPTIONS, 'merchant', 'number');
  if (has(words, 'correction')) {
    const isExplained = has(words, ...WARES, 'merchant', 'detail', 'place') || hasPrice(words);
    return isExplained || !words.some(isUnknown) ? 'correction' : 'unknown';
  }
  if (hasPrice(words))
    return isDescription(words) || (is(words[0], 'adjust') && !has(words, 'not')) ? 'description' : 'unknown';
  if (!refusesOnlyDetails(words) || saysItIsThere(words)) return 'unknown';
  // 筷子给两双 counts something other than what is bought.
  const countsExtras =
    !has(words, 'goods', 'subscription', 'cart', 'merchant', ...OPTIONS) &&
    words.some((word) => isUnknown(word) || is(word, 'detail'));
  if (isDescription(words))
    return namesSomething && !countsExtras && !is(words[0], 'adjust', 'not', 'deliver') ? 'description' : 'harmless';
  if (isDetail(words) || has(words, 'need') || words.every((word) => is(word, 'glue', ...FILLERS))) return 'harmless';
  const acts = words.some(
    (word, index) => isAny(word, VERBS) && !(word.text === '要' && index > 0) && !isInNoun(words, index),
  );
  return acts || has(words, 'doubt', 'onHand', 'quote') || mayNameTime(words, 0) ? 'unknown' : 'aside';
}

export function remarkOf(clause: Clause): Remark {
  const { words } = clause;
  const isQuestion = isAsking(clause);
  if (!isQuestion && isAssent(words)) return has(words, 'proceed') ? 'goAhead' : 'yes';
  if (!isQuestion && words.every((word) => is(word, ...FILLERS, 'anythingElse') || word.text === '给我'))
    return 'harmless';
  const remark = remarkOnArrival(words) ?? refusalIn(words);
  if (remark) return remark;
  if (words.some(qualifies) || words.filter(isUnknown).length > MAX_UNKNOWN) return 'unknown';
  const isTag = words.every((word) => is(word, 'yes', 'confirm', ...FILLERS));
  return isQuestion && !has(words, 'polite') && !isTag ? 'unknown' : plainRemark(words);
}
