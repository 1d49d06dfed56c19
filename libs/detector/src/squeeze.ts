import type { Range } from './spans.js';
import { Folded } from './fold.js';

/** A word of an alphabet, a run of digits, or one character of a script that is written without spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])\p{L}){1,256}/gu;

export interface Word extends Range {
  readonly plain: string;
  /** Where it starts in the squeezed text. */
  readonly at: number;
}

function plainOf(word: string): string {
  if (word.length === 1 && word >= '\u4e00' && word <= '\u9fff') return word;
  return /^\w+$/.test(word) ? word.toLowerCase() : word.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Only the letters and digits of a text, without case, width or accents. A match starts and ends with a word. */
export class Squeezed {
  readonly text: string;
  readonly words: Word[] = [];
  readonly folded: Folded;
  /** By offset in `text`: the end, in the folded text, of the word that ends there. */
  private readonly ends: Uint32Array;

  constructor(original: string) {
    this.folded = new Folded(original);
    let at = 0;
    for (const { 0: word, index } of this.folded.text.matchAll(WORD)) {
      const plain = plainOf(word);
      this.words.push({ plain, at, start: index, end: index + word.length });
      at += plain.length;
    }
    this.text = this.words.map(({ plain }) => plain).join('');
    this.ends = new Uint32Array(at + 1);
    for (const word of this.words) this.ends[word.at + word.plain.length] = word.end;
  }

  /** The original's range for `length` characters from the word on, if they end with a word or just before its plural s. */
  rangeFrom({ at, start }: Word, length: number): Range | undefined {
    const end = this.ends[at + length] || (length > 3 && this.text[at + length] === 's' && this.ends[at + length + 1]);
    return end ? this.folded.inOriginal({ start, end }) : undefined;
  }
}
