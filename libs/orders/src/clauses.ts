import { normalise } from '#amounts';
import type { MerchantNames } from './merchant-names.js';
import { has, is, isAny, type Roles, VERBS, type Word, wordsOf } from './words.js';

export interface Clause {
  readonly words: readonly Word[];
  /** The mark or conjunction that ends it. Empty at the end of the text. */
  readonly ending: string;
  /** It runs on from an order, with no punctuation between. */
  readonly continues?: boolean;
}

const HAN = '\\p{Script=Han}';
/** After a number, these continue its phrase, so the space in 付 9 元 ends no clause. */
const AFTER_NUMBER = '[元块塊毛角分个個杯份张張件盒包瓶的号號点點]';
/** Chinese is often typed with spaces where the commas would be. */
const CLAUSE_GAP = new RegExp(
  `[\\r\\n]+|\\s-+\\s|(?<=${HAN})\\s+(?=${HAN})|(?<=\\d)\\s+(?=${HAN})(?!${AFTER_NUMBER})|(?<=${HAN})\\s+(?=\\d)(?![\\d.]+(\\s+${AFTER_NUMBER}|\\s*$))`,
  'gu',
);

const PRICE_SUBJECT: Roles = ['subject', 'predicate', 'pronoun', 'definite', 'price', 'filler', 'glue', 'yes'];

/** In "if it is under $20" and 如果不超过20的话 the condition is a ceiling, which the rules can check. */
function isCeilingCondition(words: readonly Word[], index: number): boolean {
  if (words[index]?.text === '的话') return has(words.slice(Math.max(0, index - 4), index), 'limit');
  if (
    !['if', 'as long as', 'so long as', 'only if', 'provided', '如果', '要是', '若'].includes(words[index]?.text ?? '')
  )
    return false;
  const rest = words.slice(index + 1, index + 7);
  const first = rest.findIndex((word) => !isAny(word, PRICE_SUBJECT));
  return is(rest[first], 'limit') || (is(rest[first], 'number') && has(rest.slice(first, first + 4), 'limit'));
}

/** 8点, 15号 and "at 6" name a time, though 点 also orders and "at" also prices. */
function isTime(words: readonly Word[], index: number): boolean {
  const [before, word, after] = [words[index - 1], words[index], words[index + 1]];
  if (word?.text === '点' || word?.text === '号' || word?.text === '日')
    return is(before, 'number') && !is(after, 'serving', 'measure', 'goods');
  return word?.text === 'at' && /^\d\d?$/.test(after?.text ?? '') && !is(words[index + 2], 'currency', 'price');
}

/** Settles the roles that depend on a word's neighbours. */
function inContext(word: Word, index: number, words: readonly Word[]): Word {
  if (isCeilingCondition(words, index)) return { ...word, roles: ['filler'] };
  if (isTime(words, index)) return { ...word, roles: ['later'] };
  // "Last Friday's curry" and 每天那杯 describe a thing.
  const isDescribed =
    /^(last|上)$/.test(words[index - 1]?.text ?? '') || /^(那|[吃喝点买]的?$)/.test(words[index + 1]?.text ?? '');
  if (
    is(word, 'later') &&
    /day$|^[周每]|星期|礼拜/.test(word.text) &&
    isDescribed &&
    words[index + 1]?.text !== '点' &&
    words[index + 1]?.text !== '买'
  )
    return { ...word, roles: ['detail'] };
  // 给我妈 is "for my mother", not "for me".
  if (is(word, 'request') && word.text.endsWith('我') && is(words[index + 1], 'person'))
    return { ...word, roles: ['request', 'preposition', 'to'] };
  // 等 and 后 are also parts of many nouns. They wait for something only at the edge of a clause.
  const isEdge = (other: Word | undefined): boolean => !other || is(other, 'break', 'then', 'request', 'filler');
  if ((word.text === '等' && isEdge(words[index - 1])) || (word.text === '后' && isEdge(words[index + 1])))
    return { ...word, roles: ['if'] };
  // "In 20 minutes" is a time, and "5 minutes away" a distance.
  if (word.text === 'in' && /^(min|hour|hr|day|week|month)/.test(words[index + 2]?.text ?? ''))
    return { ...word, roles: ['later'] };
  // In "my order" and "a book" the word is a noun.
  if (
    is(word, 'goods') &&
    isAny(word, VERBS) &&
    is(words[index - 1], 'definite', 'article', 'merchant') &&
    !(is(words[index - 1], 'merchant') && is(words[index + 1], 'article', 'person', 'pronoun', 'definite'))
  )
    return { ...word, roles: ['goods', 'glue'] };
  return word;
}

export function clausesOf(text: string, names: MerchantNames): Clause[] {
  const clauses: Clause[] = [];
  let words: Word[] = [];
  for (const word of wordsOf(normalise(text.replace(CLAUSE_GAP, '，')), names).map(inContext)) {
    if (!is(word, 'break', 'questionMark')) words.push(word);
    else if (words.length > 0) {
      clauses.push({ words, ending: word.text });
      words = [];
    } else if (word.text === '?' && clauses.length > 0) {
      clauses.push({ words: clauses.pop()?.words ?? [], ending: '?' });
    }
  }
  return words.length > 0 ? [...clauses, { words, ending: '' }] : clauses;
}

/** The words as they were written, but normalised. */
export function textOf(words: readonly Word[]): string {
  let end = words[0]?.start ?? 0;
  return words.reduce((text, word) => {
    const gap = word.start > end ? ' ' : '';
    end = word.start + word.text.length;
    return text + gap + word.text;
  }, '');
}

export function isAsking({ words, ending }: Clause): boolean {
  return ending === '?' || /[吗么呢]$|^(可以|行|好)不$/.test(words.at(-1)?.text ?? '');
}

/** A figure with a currency, with decimals, or placed as only a price is: 那个199的, "pay 20". */
export function hasPrice(words: readonly Word[]): boolean {
  return words.some((word, index) => {
    if (!is(word, 'number')) return false;
    const [before, after] = [words[index - 1], words[index + 1]];
    if (is(before, 'currency') || is(after, 'currency') || /\d(\.\d|k|p|usd|rmb|gbp|eur)/.test(word.text)) return true;
    if (/^(一|one|x\d+|\d+x)$/.test(word.text) || is(after, 'measure', 'serving', 'number')) return false;
    return (
      !after || is(after, 'of', 'definite', 'price', 'filler', 'to', 'limit') || is(before, 'pay', 'send', 'price')
    );
  });
}
