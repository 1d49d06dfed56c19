import { hasChinese, words as phrasesIn } from '#core/amounts';
import type { MerchantNames } from './merchant-names.js';
import { Phrases, type Unit, unitsOf } from './phrases.js';
import { CHINESE } from './vocabulary/chinese.js';
import { ENGLISH } from './vocabulary/english.js';
import { GOODS } from './vocabulary/goods.js';
import type { Role } from './vocabulary/roles.js';

export type Roles = readonly Role[];

/** A word or phrase of the vocabulary, a merchant's name, or else one unknown Latin word or Chinese character. */
export interface Word {
  readonly text: string;
  readonly start: number;
  /** Empty for an unknown word. */
  readonly roles: Roles;
  /** The merchants that go by this name. */
  readonly merchantIds?: readonly string[];
}

export const VERBS: Roles = ['buy', 'pay', 'send', 'take', 'open'];
export const FILLERS: Roles = ['filler', 'please', 'now'];
/** Words that show that something for sale is meant. */
export const WARES: Roles = ['goods', 'subscription', 'cart', 'serving'];
export const OPTIONS: Roles = ['first', 'second', 'third', 'last', 'cheapest', 'dearest'];
/** All that may stand in a description of what is bought. */
export const DESCRIPTION: Roles = [
  ...WARES,
  ...FILLERS,
  ...OPTIONS,
  ...([
    'money',
    'document',
    'usual',
    'together',
    'total',
    'several',
    'part',
    'detail',
    'adjust',
    'place',
    'method',
    'person',
    'merchant',
    'also',
  ] as const),
  ...(['article', 'definite', 'pronoun', 'measure', 'preposition', 'of', 'and'] as const),
  ...(['number', 'currency', 'price', 'fee', 'limit'] as const),
];

export function is(word: Word | undefined, ...roles: Roles): boolean {
  return isAny(word, roles);
}

export function isAny(word: Word | undefined, roles: Roles): boolean {
  for (const role of word?.roles ?? []) if (roles.includes(role)) return true;
  return false;
}

export function has(words: readonly Word[], ...roles: Roles): boolean {
  return words.some((word) => isAny(word, roles));
}

export function isUnknown({ roles }: Word): boolean {
  return roles.length === 0;
}

export function withoutFillers(words: readonly Word[]): Word[] {
  return words.filter((word) => !isAny(word, FILLERS));
}

/** These contractions need their apostrophe, because without it they are other words, such as "were" and "well". */
const NEED_APOSTROPHE = /^(we're|we'll|she's)/;

let lexicon: Phrases<Role | 'plain'> | undefined;

/** Built on first use, so that commands which read no order do not pay for it at start-up. */
function buildLexicon(): Phrases<Role | 'plain'> {
  const built = new Phrases<Role | 'plain'>();
  for (const [role, line] of [ENGLISH, CHINESE, GOODS].flatMap((vocabulary) => Object.entries(vocabulary))) {
    for (const phrase of phrasesIn(line)) {
      built.entry(phrase).add(role as Role);
      if (/\w'/.test(phrase) && !NEED_APOSTROPHE.test(phrase))
        built.entry(phrase.replaceAll("'", '')).add(role as Role);
    }
  }
  return built;
}

/** The roles of a unit that the vocabulary does not list. */
function rolesByShape(text: string): Roles {
  if (/^\d+(:\d\d|[ap]m|st|nd|rd|th)/.test(text)) return ['later'];
  if (/^(x?[\d.,]+|\d+(x|k|p|usd|rmb|gbp|eur))$/.test(text)) return ['number'];
  if (/\d/.test(text)) return ['detail'];
  if (/^[a-zà-ɏ'\p{Script=Han}]/u.test(text)) return [];
  // People end a sentence with an emoji as they would with a full stop.
  if (/\p{Extended_Pictographic}/u.test(text)) return ['break'];
  // A word in another script, or lost to a wrong encoding, could say anything.
  return /[\p{L}\p{N}\ufffd]/u.test(text) ? ['pretend'] : ['filler'];
}

/** A merchant that is called "Yes" or "Later" must not hide what that word says. */
const NAMEABLE: Roles = [...WARES, 'detail', 'place', 'method', 'person', 'other', 'need', 'money'];

function wordAt(
  units: readonly Unit[],
  index: number,
  names: MerchantNames,
): Omit<Word, 'text' | 'start'> & { length: number } {
  const known = (lexicon ??= buildLexicon()).longestAt(units, index);
  const roles = known ? [...known.values].filter((role) => role !== 'plain') : rolesByShape(units[index]?.text ?? '');
  const length = known?.length ?? 1;
  const name = names.longestAt(units, index);
  const isName =
    name && (name.length === length ? roles.every((role) => NAMEABLE.includes(role)) : name.length > length);
  if (!isName) return { roles, length };
  const ownRoles = name.length === length ? roles.filter((role) => role === 'person' || WARES.includes(role)) : [];
  return { roles: ['merchant', ...ownRoles], merchantIds: [...name.values], length: name.length };
}

/** The words of normalised text. */
export function wordsOf(text: string, names: MerchantNames): Word[] {
  const units = unitsOf(text);
  const words: Word[] = [];
  for (let index = 0; index < units.length;) {
    const { roles, merchantIds, length } = wordAt(units, index, names);
    const start = units[index]?.start ?? 0;
    index += length;
    words.push({ text: text.slice(start, units[index]?.start).trimEnd(), start, roles, merchantIds });
  }
  return words;
}

/** Many Chinese characters that are words of their own are also parts of the names of goods: 退热贴, 创可贴, 五常大米. */
export function isInNoun(words: readonly Word[], index: number): boolean {
  const word = words[index];
  if (
    word?.text.length !== 1 ||
    !hasChinese(word.text) ||
    is(word, 'not', 'perfect', 'question', 'if', 'later', 'subject')
  )
    return false;
  const after = words.slice(index + 1, index + 4);
  const ware = after.findIndex((each) => is(each, 'goods'));
  return ware >= 0 && after.slice(0, ware).every((each) => isUnknown(each) || is(each, 'detail'));
}

/** Whether a phrase starts here that could name a time in words that the vocabulary lacks: "at month end", "by Easter". */
export function mayNameTime(words: readonly Word[], index: number): boolean {
  if (!is(words[index], 'timing')) return false;
  const phrase = words.slice(index + 1, index + 5).filter((word) => !is(word, 'definite', 'article'));
  const [noun] = phrase;
  return (
    noun !== undefined &&
    (isUnknown(noun) || is(noun, 'measure')) &&
    !has(phrase, 'merchant', 'method', 'bill', 'place', 'goods', 'detail')
  );
}
