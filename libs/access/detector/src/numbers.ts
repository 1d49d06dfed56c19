import type { PatternType } from './spans.js';
import { isInternational, isResidentId, kindOfNumber } from './number-kinds.js';
import { type Claim, isDigitAt, isLetterAt, matching, type Scanner } from './scan.js';

const MIN_DIGITS = 7;
const MIN_DIGITS_IN_A_ROW = 9;
const MAX_DIGITS = 19;
const MAX_PHONE_DIGITS = 16;
const MAX_GAP = 3;
const MAX_GLUED_LETTERS = 12;
const GAP = /^(?: {1,3}|[._]|[ )]{0,2}-[ (]{0,2}| ?\(|\) ?)$/;
const NEXT_GROUPS = Array.from({ length: MAX_DIGITS + 1 }, (_, size) => `-${size}`);
/** Most numbers in a text are too short to matter, and this passes over them. */
const LONG_ENOUGH = new RegExp(String.raw`\d(?:[ ._()-]{0,${MAX_GAP}}\d){${MIN_DIGITS - 1}}`, 'g');

/** Groups of digits with only separators between them: where each starts and ends. */
interface Chain {
  readonly text: string;
  readonly starts: number[];
  readonly ends: number[];
  /** Its digits, closed up. */
  readonly digits: string;
  readonly isBare: boolean;
}

interface Match {
  readonly type: PatternType;
  readonly start: number;
  readonly end: number;
  readonly last: number;
}

/** Letters may touch a number, as in `tel138…`. Letters and then more digits are a hash or an id. */
function isInsideToken(text: string, edge: number, step: 1 | -1): boolean {
  let letters = 0;
  while (letters < MAX_GLUED_LETTERS && isLetterAt(text, edge + letters * step)) letters++;
  return letters > 0 && letters < 3 && isDigitAt(text, edge + letters * step);
}

/** Takes in the `+` and the bracket that open a phone number. */
function phoneStart(text: string, start: number, end: number): number {
  let from = start;
  if (text[from - 1] === '+') from--;
  else if (text[from - 1] === ' ' && text[from - 2] === '+' && !isDigitAt(text, from - 4)) from -= 2;
  return text[from - 1] === '(' && text.slice(from, end).includes(')') ? from - 1 : from;
}

/** By its length, first digit and first group, whether part of a longer row is worth a closer look. Most parts are not. */
function fitsInRow(count: number, lead: string, firstSize: number): boolean {
  if (firstSize === count || firstSize < 3 || count === 9) return true;
  if (count <= 12) return lead === '0' || (count === 11 ? lead === '1' : count === 10 && firstSize === 3);
  return count >= 17 || firstSize % 2 === 0;
}

function shapeOf({ starts, ends }: Chain, first: number, last: number): string {
  let shape = String((ends[first] ?? 0) - (starts[first] ?? 0));
  for (let at = first + 1; at <= last; at++) shape += NEXT_GROUPS[(ends[at] ?? 0) - (starts[at] ?? 0)] ?? '';
  return shape;
}

/** The longest number that starts with the given group, whose first digit is at `offset` among the chain's. */
function longestAt(chain: Chain, first: number, offset: number): Match | undefined {
  const { text, starts, ends, isBare } = chain;
  const start = starts[first] ?? 0;
  const firstSize = (ends[first] ?? 0) - start;
  const hasPlus = first === 0 && text.slice(phoneStart(text, start, start), start).includes('+');
  // What follows a decimal point is a fraction.
  if (first > 0 ? text[start - 1] === '.' : isInsideToken(text, start - 1, -1)) return undefined;
  let best: Match | undefined;
  let count = 0;
  let smallest = Infinity;
  let largest = 0;
  for (let last = first; last < starts.length; last++) {
    const from = starts[last] ?? 0;
    const end = ends[last] ?? 0;
    const size = end - from;
    const isLast = last === starts.length - 1;
    // In the middle of a row of small numbers, any run of them would sooner or later pass a checksum.
    if (count + size > MAX_DIGITS || (first > 0 && last > first && Math.min(smallest, firstSize) < 2)) break;
    if (first > 0 && (firstSize < 3 || (count === 6 && largest === 3 && smallest === 3 && size === 3))) break;
    count += size;
    largest = Math.max(largest, size);
    const isWhole = first === 0 && isLast;
    const isTidy = smallest >= 3 || largest === 1 || (isWhole && firstSize >= 3);
    smallest = Math.min(smallest, size);
    const isDecimal = (last === first + 1 && text[from - 1] === '.' && size < 7) || (!isLast && text[end] === '.');
    if (count < (isWhole || hasPlus ? MIN_DIGITS : MIN_DIGITS_IN_A_ROW) || isDecimal) continue;
    if (!isWhole && !hasPlus && !fitsInRow(count, text.charAt(start), firstSize)) continue;
    const digits = chain.digits.slice(offset, offset + count);
    const checkLetter = digits.length === 17 ? /^[ -]?x/i.exec(text.slice(end, end + 2)) : null;
    if (checkLetter && isResidentId(`${digits}X`))
      return { type: 'CN_ID', start, end: end + checkLetter[0].length, last };
    // An x before more digits is an extension.
    if (isLast && text[end] !== 'x' && isInsideToken(text, end, 1)) continue;
    const isAbroad = hasPlus && digits.length <= MAX_PHONE_DIGITS && isInternational(digits);
    const type = isAbroad
      ? 'PHONE'
      : kindOfNumber({
          text,
          start,
          end,
          digits,
          shape: shapeOf(chain, first, last),
          isFirst: first === 0,
          isWhole,
          isTidy,
          isBare,
        });
    if (type) best = { type, start: type === 'PHONE' ? phoneStart(text, start, end) : start, end, last };
  }
  return best;
}

const NOT_DECIMAL = /(?<=(?:^|[\n;:。]) {0,4}[1-9]\d?)\.\d{11}|(?<=\d{9})\.00?(?!\d)/y;

/** The point in `1.138…` at the start of a line, or in the `138….0` of a number that was stored as a float. */
function isNotDecimalPoint(text: string, at: number): boolean {
  if (text[at] !== '.') return false;
  NOT_DECIMAL.lastIndex = at;
  return NOT_DECIMAL.test(text);
}

const isGap = (text: string, start: number, end: number): boolean =>
  end - start === 1 ? ' -._()'.includes(text.charAt(start)) : GAP.test(text.slice(start, end));

function claimIn(chain: Chain, claim: Claim): void {
  let next = 0;
  for (let first = 0, offset = 0; first < chain.starts.length; first++) {
    const match = first < next ? undefined : longestAt(chain, first, offset);
    if (match) {
      claim(match.type, match.start, match.end);
      next = match.last + 1;
    }
    offset += (chain.ends[first] ?? 0) - (chain.starts[first] ?? 0);
  }
}

/** Finds a mobile number split by marks that also divide lists, so only its usual grouping counts, outside a longer row. */
export const scanBrokenMobiles: Scanner = matching(
  'PHONE',
  /1(?<![A-Za-z\d]1|\d[/,、·.\r\n]{1,2}1)[3-9]\d(?:[/,、·]|\r?\n)\d{4}(?:[/,、·]|\r?\n)\d{4}(?![/,、·.\r\n]{0,2}\d)/g,
);

/** Phone numbers, cards and ids. No number has more than 19 digits, so each group is looked at a bounded number of times. */
export const scanNumbers: Scanner = (text, claim) => {
  const isBare = !/[\p{L}$¥€£]/u.test(text);
  LONG_ENOUGH.lastIndex = 0;
  for (let match = LONG_ENOUGH.exec(text); match; match = LONG_ENOUGH.exec(text)) {
    const starts: number[] = [];
    const ends: number[] = [];
    let end: number;
    for (let at = match.index; ;) {
      starts.push(at);
      while (isDigitAt(text, at)) at++;
      end = at;
      ends.push(end);
      while (at - end < MAX_GAP && !isDigitAt(text, at)) at++;
      if (!isDigitAt(text, at) || !isGap(text, end, at) || isNotDecimalPoint(text, end)) break;
    }
    LONG_ENOUGH.lastIndex = end;
    const written = text.slice(match.index, end);
    claimIn({ text, starts, ends, digits: starts.length > 1 ? written.replace(/\D/g, '') : written, isBare }, claim);
  }
};
