import type { PatternType } from './spans.js';

/** Offers a range of the folded text. It is taken unless an earlier offer has part of it. */
export type Claim = (type: PatternType, start: number, end: number) => void;
export type Scanner = (text: string, claim: Claim) => void;

const CONTEXT_LENGTH = 40;
const FILLER = String.raw`(?:[\s:=#"'.,()_-]|号码?|是|为|就是|\b(?:number|num|no|is|was|me|us|him|her|at|on)\b){0,12}$`;

/** A test for one of `words` just before a value, with nothing but "number is:" and the like between them. */
export function announcedBy(words: string): (text: string, start: number) => boolean {
  const pattern = new RegExp(`(?:${words})${FILLER}`, 'i');
  return (text, start) => pattern.test(text.slice(Math.max(0, start - CONTEXT_LENGTH), start));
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

/** Claims each match that passes. Where the pattern has a group, that is the value, and it has to end the match. */
export function matching(
  type: PatternType,
  pattern: RegExp,
  passes: (value: string, text: string, start: number) => boolean = () => true,
): Scanner {
  return (text, claim) => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (passes(value, text, end - value.length)) claim(type, end - value.length, end);
    }
  };
}
