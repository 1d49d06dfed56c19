import { has, is, isAny, type Roles, VERBS, type Word } from './words.js';

/** A word with its neighbours: `near(-1)` is the word before it. */
interface Place {
  readonly word: Word;
  readonly near: (offset: number) => Word | undefined;
  readonly between: (from: number, to: number) => readonly Word[];
}

const CONDITIONS = ['if', 'as long as', 'so long as', 'only if', 'provided', '如果', '要是', '若'];
const SETTLED = /^(paid|settled|ordered|booked|renewed)$/;
const PRICE_SUBJECT: Roles = ['subject', 'predicate', 'pronoun', 'definite', 'price', 'filler', 'glue', 'yes'];

function opensCeiling({ word, between }: Place): boolean {
  if (word.text === '的话') return has(between(-4, 0), 'limit');
  if (!CONDITIONS.includes(word.text)) return false;
  const rest = between(1, 7);
  const first = rest.findIndex((each) => !isAny(each, PRICE_SUBJECT));
  return is(rest[first], 'limit') || (is(rest[first], 'number') && has(rest.slice(first, first + 4), 'limit'));
}

const matches = (word: Word | undefined, pattern: RegExp): boolean => pattern.test(word?.text ?? '');

/** The roles that a word has only beside certain others. The first that applies replaces those of the vocabulary. */
const SENSES: readonly (readonly [Roles, (place: Place) => boolean])[] = [
  // In "if it is under $20" and 不超过20的话 the condition is a ceiling, which the rules can check.
  [['filler'], opensCeiling],
  // 8点, 15号, "at 6" and "in 20 minutes" name a time.
  [
    ['later'],
    ({ word, near }) =>
      is(near(-1), 'number') && matches(word, /^[点号日]$/) && !is(near(1), 'serving', 'measure', 'goods'),
  ],
  [
    ['later'],
    ({ word, near }) => word.text === 'at' && matches(near(1), /^\d\d?$/) && !is(near(2), 'currency', 'price'),
  ],
  [['later'], ({ word, near }) => word.text === 'in' && matches(near(2), /^(min|hour|hr|day|week|month)/)],
  // "Last Friday's curry" and 每天那杯 describe a thing.
  [
    ['detail'],
    ({ word, near }) =>
      is(word, 'later') &&
      matches(word, /day$|^[周每]|星期|礼拜/) &&
      (matches(near(-1), /^(last|上)$/) || matches(near(1), /^(那|吃的|喝的)/)),
  ],
  // 后 is also part of many nouns. It waits for something only at the end of a phrase.
  [['if'], ({ word, near }) => word.text === '后' && (!near(1) || is(near(1), 'break', 'then', 'request', 'filler'))],
  // 下一杯 and "DoorDash me a bowl" order, though neither word is a verb elsewhere.
  [['take'], ({ word, near }) => word.text === '下' && is(near(2), 'serving') && !is(near(3), 'of')],
  [
    ['merchant', 'take'],
    ({ word, near }) =>
      is(word, 'merchant') && matches(near(1), /^(me|us|her|him|some)$/) && !is(near(-1), 'preposition'),
  ],
  // 给我妈 is "for my mother", not "for me".
  [
    ['request', 'preposition', 'to'],
    ({ word, near }) => is(word, 'request') && word.text.endsWith('我') && is(near(1), 'person'),
  ],
  // "Buy that one then" waits for nothing.
  [
    ['filler'],
    ({ word, near }) => word.text === 'then' && (!near(1) || is(near(1), 'break')) && is(near(-1), 'pronoun', 'goods'),
  ],
  // 来一杯 and its like are said with many other verbs: 上一杯冰美式, 摇个滴滴.
  [
    ['take'],
    ({ word, near }) =>
      matches(word, /^[上摇氪叠入]$/) &&
      (is(near(1), 'measure', 'serving') || (is(near(1), 'number') && is(near(2), 'measure', 'serving'))) &&
      (word.text !== '上' || (is(near(-1), 'filler', 'request') && is(near(2), 'serving'))),
  ],
  // "Top my phone up" and "get the bill paid" have their object inside the verb.
  [['pay'], ({ word, between }) => word.text === 'top' && between(2, 5).some(({ text }) => text === 'up')],
  [['buy'], ({ word, near }) => word.text === 'place' && is(near(1), 'definite') && matches(near(3), /^order$/)],
  [['pay'], ({ word, between }) => word.text === 'get' && between(2, 7).some((each) => matches(each, SETTLED))],
  [['filler'], ({ word, between }) => matches(word, SETTLED) && between(-6, -1).some(({ text }) => text === 'get')],
  // 给老周 names a person.
  [['person'], ({ word, near }) => matches(word, /^[老小]$/) && is(near(-1), 'to') && near(1)?.roles.length === 0],
  // "Delivered!" reports, where "$9 delivered" gives a price.
  [
    ['done'],
    ({ word, near }) => word.text === 'delivered' && (!near(-1) || is(near(-1), 'break')) && is(near(1), 'break'),
  ],
  // The apostrophe of "James' card" opens no quotation.
  [['of'], ({ word, near }) => word.text === "'" && matches(near(-1), /s$/)],
  // In "my order" and "the Amazon order" the word is a noun.
  [
    ['goods', 'glue'],
    ({ word, near }) =>
      is(word, 'goods') &&
      isAny(word, VERBS) &&
      (is(near(-1), 'definite', 'article') ||
        (is(near(-1), 'merchant') && !is(near(1), 'article', 'person', 'pronoun', 'definite'))),
  ],
];

export function withSenses(words: readonly Word[]): Word[] {
  return words.map((word, index) => {
    const place: Place = {
      word,
      near: (offset) => words[index + offset],
      between: (from, to) => words.slice(Math.max(0, index + from), index + to),
    };
    const roles = SENSES.find(([, applies]) => applies(place))?.[0];
    return roles ? { ...word, roles } : word;
  });
}
