import { isCurrency } from '#core/money';
import { isChineseNumeral, isChineseScale, readChineseNumber } from './chinese-numerals.js';
import { ONE } from './decimal.js';
import { codeAt, readDigits, type Figure } from './digits.js';
import { joinEnglishNumbers } from './english-numerals.js';
import { readIdentifier } from './identifiers.js';
import { lookUp } from './lexicon.js';
import { isDigit, isHan, isLetter } from './normalise.js';
import { at, Token, type Meaning } from './token.js';

const WORD: Meaning = { kind: 'word', value: 0n, unit: undefined, measure: '' };
const FILLER: Meaning = { ...WORD, kind: 'filler' };
/** A word in another script, or lost to a wrong encoding, could be a negation, and ½ or ٥ could be part of the figure. */
const OTHER_WRITING = /[\p{L}\p{N}\ufffd]/u;
const UNREADABLE: Meaning = { ...WORD, kind: 'doubt' };
const FOREIGN: Meaning = { ...WORD, kind: 'foreign' };
const CONTRACTED_COUNTS: Readonly<Record<string, bigint>> = { 俩: 2n * ONE, 仨: 3n * ONE };

function figureToken(text: string, start: number, figure: Figure, spaced: boolean): Token {
  const kind = figure.value === undefined ? 'label' : 'number';
  const token = new Token({ ...WORD, kind, value: figure.value ?? 0n }, text.slice(start, figure.end), spaced);
  token.spelled = isHan(text.charCodeAt(figure.end - 1));
  token.topOfRange = figure.topOfRange ?? false;
  // In 周五十元 and 统一百元 the word before may have taken the numeral's first character.
  token.unsure =
    figure.unsure ||
    (start > 0 &&
      isChineseNumeral(text.charCodeAt(start)) &&
      text[start] !== '一' &&
      isChineseNumeral(text.charCodeAt(start - 1)));
  return token;
}

/** ".99" is a number unless the point ends a sentence. */
function startsWithPoint(text: string, index: number): boolean {
  if (text[index] !== '.' || !isDigit(codeAt(text, index + 1))) return false;
  return index === 0 || ' $€£¥'.includes(text.charAt(index - 1));
}

/** Whether the last words say that a code follows: "order", "#", 订单号：. */
function announcesCode(tokens: readonly Token[]): boolean {
  const { kind, text } = at(tokens, tokens.length - (tokens.at(-1)?.kind === 'is' ? 2 : 1));
  return kind === 'labelBefore' || text === 'order';
}

function readToken(text: string, start: number, spaced: boolean, earlier: readonly Token[]): Token {
  const code = text.charCodeAt(start);
  const identifier = code < 0x80 ? readIdentifier(text, start, announcesCode(earlier)) : undefined;
  if (identifier) return new Token({ ...WORD, kind: 'label' }, identifier, spaced);
  const entry = lookUp(text, start);
  if (entry && !startsWithPoint(text, start)) return new Token(entry.meaning, entry.text, spaced);
  if (entry || isDigit(code)) {
    const figure = readDigits(text, start);
    const isScaled = !entry && isChineseScale(codeAt(text, figure.end));
    return figureToken(text, start, isScaled ? readChineseNumber(text, start) : figure, spaced);
  }
  if (isChineseNumeral(code)) return figureToken(text, start, readChineseNumber(text, start), spaced);
  if (isLetter(code)) {
    let end = start + 1;
    while (isLetter(codeAt(text, end)) || (text[end] === "'" && isLetter(codeAt(text, end + 1)))) end++;
    const word = text.slice(start, end);
    return new Token(word.length === 3 && isCurrency(word.toUpperCase()) ? FOREIGN : WORD, word, spaced);
  }
  const char = text.charAt(start);
  if (char === '俩' || char === '仨')
    return new Token({ ...WORD, kind: 'count', value: CONTRACTED_COUNTS[char] ?? 0n, measure: '个' }, char, spaced);
  if (isHan(code)) return new Token(WORD, char, spaced);
  return new Token(code > 0x7f && OTHER_WRITING.test(char) ? UNREADABLE : FILLER, char, spaced);
}

/** Splits normalised text into known words, numbers and unknown words (one token per Chinese character). */
export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let hasNumberWords = false;
  for (let i = 0; i < text.length;) {
    const spaced = text.charCodeAt(i) === 0x20;
    if (spaced) i++;
    const token = readToken(text, i, spaced, tokens);
    hasNumberWords ||=
      token.kind === 'numeral' || token.kind === 'scale' || token.kind === 'article' || token.kind === 'fraction';
    tokens.push(token);
    i += token.text.length;
  }
  return hasNumberWords ? joinEnglishNumbers(tokens) : tokens;
}
