import type { PatternType, Range } from './spans.js';

/** A `REFERENCE`, such as an order's number, is not reported. It only keeps later scanners away. */
export type Claimed = PatternType | 'REFERENCE';
/** Offers a range of the folded text. It is taken unless an earlier offer has part of it. */
export type Claim = (type: Claimed, start: number, end: number) => void;
export type Scanner = (text: string, claim: Claim) => void;

/** What may stand between a name and its value. */
const FILLER = String.raw`(?:[\s:=#"'.,()_|>-]|号码?|是|为|就是|(?:number|num|no|(?<=')s|is|was|me|us|him|her|at|on)\b){0,12}`;

/** A test for one of `words` just before a value, with nothing but "number is:" and the like between them. */
export function announcedBy(words: string): (text: string, start: number) => boolean {
  const pattern = new RegExp(`(?<=(?:${words})${FILLER})`, 'iy');
  return (text, start) => {
    pattern.lastIndex = start;
    return pattern.test(text);
  };
}

/** The line that holds the offset, without its line feed. */
export function lineAround(text: string, at: number): Range {
  const end = text.indexOf('\n', at);
  return { start: at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1, end: end < 0 ? text.length : end };
}

export function isDigitAt(text: string, at: number): boolean {
  const unit = text.charCodeAt(at);
  return unit >= 0x30 && unit <= 0x39;
}

export function isLetterAt(text: string, at: number): boolean {
  const unit = text.charCodeAt(at) | 0x20;
  return unit >= 0x61 && unit <= 0x7a;
}

export const isAlphanumericAt = (text: string, at: number): boolean => isDigitAt(text, at) || isLetterAt(text, at);

/** A bound far above any real value. An open count such as `{20,}` overflows the engine's stack on a word of megabytes. */
export const MAX_VALUE_LENGTH = 65_536;

/** Claims each match that passes. Where the pattern has a group, that is the value, and it has to end the match. */
export function matching(
  type: Claimed,
  { source, flags }: RegExp,
  passes: (value: string, text: string, start: number) => boolean = () => true,
): Scanner {
  const pattern = new RegExp(source.replaceAll(/(?<=\{\d+,)(?=\})/g, String(MAX_VALUE_LENGTH)), flags);
  return (text, claim) => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (passes(value, text, end - value.length)) claim(type, end - value.length, end);
    }
  };
}
