import { hasChinese } from '#core/amounts';
import { hasPrice, textOf } from './clauses.js';
import {
  DESCRIPTION,
  FILLERS,
  has,
  is,
  isAny,
  isInNoun,
  isUnknown,
  type Roles,
  WARES,
  withoutFillers,
  type Word,
} from './words.js';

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

/** Whether the words may come before the verb of an order. */
export function isOpening(words: readonly Word[], verb: Word, speaker: Speaker): boolean {
  // "No, book it" has its comma. Without one, the word may negate the verb.
  if (words.some((word) => is(word, 'no') && word.text !== 'no' && word.text !== 'nah')) return false;
  if (hasChinese(verb.text) || words.some(({ text }) => hasChinese(text))) return isChineseOpening(words, speaker);
  return words.every((word) => isAny(word, LEADS[speaker]) || is(word, 'merchant'));
}

/** In 农夫山泉买三箱 the unknown words are the thing, unless they have the form of a person's name, as 小王 has. */
export function isCountedName(opening: readonly Word[], verb: Word, following: readonly Word[]): boolean {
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
