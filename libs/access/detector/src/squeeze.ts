import type { Range } from './spans.js';
import { Folded } from './fold.js';
import { nextMarkup } from './markup.js';

/** A word of an alphabet, a run of digits, or one character of a script that is written without spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])\p{L}){1,256}/gu;

/** Where a capital follows a small letter, as in `projectBlueFalcon`. */
const HUMP = /(?<=[a-z])(?=[A-Z])/;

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

  /** The ways to read a text that is searched: as it stands and, if it has markup, decoded. */
  static readingsOf(text: string): Squeezed[] {
    return (nextMarkup(text) < 0 ? [false] : [false, true]).map(
      (readsMarkup) => new Squeezed(text, { readsMarkup, splitsHumps: true }),
    );
  }

  constructor(original: string, { readsMarkup = false, splitsHumps = false } = {}) {
    this.folded = new Folded(original, readsMarkup);
    let at = 0;
    for (const { 0: word, index } of this.folded.text.matchAll(WORD)) {
      let start = index;
      for (const part of splitsHumps && HUMP.test(word) ? word.split(HUMP) : [word]) {
        const plain = plainOf(part);
        this.words.push({ plain, at, start, end: start + part.length });
        at += plain.length;
        start += part.length;
      }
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
