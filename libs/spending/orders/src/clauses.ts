import { normalise } from '#core/amounts';
import type { MerchantNames } from './merchant-names.js';
import { withSenses } from './senses.js';
import { is, type Word, wordsOf } from './words.js';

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

export function clausesOf(text: string, names: MerchantNames): Clause[] {
  const clauses: Clause[] = [];
  let words: Word[] = [];
  for (const word of withSenses(wordsOf(normalise(text.replace(CLAUSE_GAP, '，')), names))) {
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

export function textIn(clauses: readonly Clause[]): string {
  return clauses.map(({ words }) => textOf(words)).join(', ');
}

export function wordsIn(clauses: readonly Pick<Clause, 'words'>[]): Word[] {
  // Every rule calls this, and `flatMap` takes several times as long.
  const all: Word[] = [];
  for (const { words } of clauses) for (const word of words) all.push(word);
  return all;
}

/** What follows "but" qualifies what came before it. */
export function endsWithBut(clause: Clause | undefined): boolean {
  return /^(but|though|although|但|不过|可是|反正)/.test(clause?.ending ?? '');
}

export function isAsking({ words, ending }: Clause): boolean {
  const last = words.at(-1);
  return ending === '?' || (/[吗么呢]$|^(可以|行|好)不$/.test(last?.text ?? '') && !is(last, 'need'));
}

/** A figure with a currency, with decimals, or placed as only a price is: 那个199的, "pay 20". */
export function hasPrice(words: readonly Word[]): boolean {
  return words.some((word, index) => {
    if (!is(word, 'number')) return false;
    const [before, after] = [words[index - 1], words[index + 1]];
    if (is(before, 'currency') || is(after, 'currency') || /\d(\.\d|k|p|usd|rmb|gbp|eur)/.test(word.text)) return true;
    if (/^(一|one|two|three|four|x\d+|\d+x)$/.test(word.text) || is(after, 'measure', 'serving', 'number'))
      return false;
    return (
      !after || is(after, 'of', 'definite', 'price', 'filler', 'to', 'limit') || is(before, 'pay', 'send', 'price')
    );
  });
}
