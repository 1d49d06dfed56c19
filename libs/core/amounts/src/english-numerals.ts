import { fromDigits, ONE, PLACES } from './decimal.js';
import { at, Token, words, type Meaning } from './token.js';

const SMALL =
  words(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`);
const TENS = words('twenty thirty forty fifty sixty seventy eighty ninety');
const SCALES: readonly (readonly [string, bigint])[] = [
  ['hundred', 100n],
  ['thousand k', 1000n],
  ['w', 10_000n],
  ['lakh lakhs lac lacs', 100_000n],
  ['million millions mil mn mln m', 1_000_000n],
  ['crore crores cr', 10_000_000n],
  ['billion billions bn bln b', 1_000_000_000n],
  ['trillion tn', 1_000_000_000_000n],
];

export const ENGLISH_NUMERALS: readonly (readonly [string, Meaning])[] = [
  ...SMALL.map((word, i) => [word, { kind: 'numeral', value: BigInt(i) * ONE }] as const),
  ...TENS.map((word, i) => [word, { kind: 'numeral', value: BigInt(i + 2) * 10n * ONE }] as const),
  ...SCALES.flatMap(([line, value]) => words(line).map((word) => [word, { kind: 'scale', value }] as const)),
  ...words('quarter quarters').map((word) => [word, { kind: 'fraction', value: ONE / 4n }] as const),
  ['and a half', { kind: 'fraction', value: ONE / 2n }],
];

/** Bounds the work for one number; the longest real one has about thirty words. */
const MAX_GROUPS = 8;

interface Parsed {
  readonly value: bigint;
  readonly end: number;
}

/** Steps over the hyphen of "twenty-five". */
function pastHyphen(tokens: readonly Token[], index: number): number {
  return at(tokens, index).text === '-' ? index + 1 : index;
}

function belowHundred(tokens: readonly Token[], start: number): Parsed | undefined {
  const first = at(tokens, start);
  if (first.kind !== 'numeral') return undefined;
  const index = pastHyphen(tokens, start + 1);
  const second = at(tokens, index);
  const joins = first.value >= 20n * ONE && second.kind === 'numeral' && second.value > 0n && second.value < 10n * ONE;
  return joins ? { value: first.value + second.value, end: index + 1 } : { value: first.value, end: start + 1 };
}

function pastAnd(tokens: readonly Token[], index: number): number {
  return at(tokens, index).text === 'and' ? index + 1 : pastHyphen(tokens, index);
}

/** One letter is a scale only when it touches digits: "5m" but not "$5 M size". */
function scaleAt(tokens: readonly Token[], index: number): bigint | undefined {
  const token = at(tokens, index);
  if (token.kind !== 'scale') return undefined;
  return token.text.length > 1 || token.text === 'k' || !token.spaced ? token.value : undefined;
}

function withHundreds(tokens: readonly Token[], head: Parsed): Parsed {
  const index = pastHyphen(tokens, head.end);
  if (scaleAt(tokens, index) !== 100n) return head;
  const rest = belowHundred(tokens, pastAnd(tokens, index + 1));
  return { value: head.value * 100n + (rest?.value ?? 0n), end: rest?.end ?? index + 1 };
}

/** "point five", "and a half", or the "quarters" of "three quarters billion". */
function withFraction(tokens: readonly Token[], head: Parsed): Parsed {
  const next = at(tokens, head.end);
  if (next.text === 'and a half') return { value: head.value + next.value, end: head.end + 1 };
  if (next.kind === 'fraction') return shareOfScale(tokens, head.end, head.value / 4n) ?? head;
  if (next.text !== 'point') return head;
  let digits = '';
  let end = head.end + 1;
  for (let part = belowHundred(tokens, end); part && digits.length < PLACES - 1; part = belowHundred(tokens, end)) {
    digits += String(part.value / ONE);
    end = part.end;
  }
  return digits === '' ? head : { value: head.value + fromDigits('0', digits), end };
}

/** "half a million", "quarter of a million". */
function shareOfScale(tokens: readonly Token[], index: number, value: bigint): Parsed | undefined {
  let end = index + 1;
  if (at(tokens, end).kind === 'of') end++;
  if (at(tokens, end).kind === 'article') end++;
  return scaleAt(tokens, end) ? { value, end } : undefined;
}

function firstGroup(tokens: readonly Token[], start: number): Parsed | undefined {
  const token = at(tokens, start);
  const next = at(tokens, start + 1);
  if (token.kind === 'number') return { value: token.value, end: start + 1 };
  if (token.kind === 'numeral') return belowHundred(tokens, start);
  if (token.kind === 'article') {
    const counts =
      (next.kind === 'scale' && next.text.length > 3) || (next.unit?.style === 'name' && next.text.length > 2);
    return counts ? { value: ONE, end: start + 1 } : undefined;
  }
  if (token.kind === 'fraction') return shareOfScale(tokens, start, token.value);
  return token.text === 'half' ? shareOfScale(tokens, start, ONE / 2n) : undefined;
}

function readNumber(tokens: readonly Token[], start: number): Parsed | undefined {
  let head = firstGroup(tokens, start);
  if (!head) return undefined;
  let sum = 0n;
  let lastScale = 0n;
  for (let groups = 1; ; groups++) {
    const group = withFraction(tokens, withHundreds(tokens, head));
    const index = pastHyphen(tokens, group.end);
    const scale = scaleAt(tokens, index);
    if (scale === undefined || groups === MAX_GROUPS) return { value: sum + group.value, end: group.end };
    sum = scale > lastScale ? (sum + group.value) * scale : sum + group.value * scale;
    lastScale = scale;
    const following: Parsed | undefined =
      at(tokens, start).kind === 'number' ? undefined : belowHundred(tokens, pastAnd(tokens, index + 1));
    if (!following) return { value: sum, end: index + 1 };
    head = following;
  }
}

/** Joins number words, and digits with their scale words, into single numbers. */
export function joinEnglishNumbers(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (let i = 0; i < tokens.length;) {
    const first = at(tokens, i);
    const parsed = readNumber(tokens, i);
    if (!parsed || (first.kind === 'number' && parsed.end === i + 1)) {
      joined.push(first);
      i++;
      continue;
    }
    const last = at(tokens, parsed.end - 1);
    const number = new Token(
      { kind: 'number', value: parsed.value },
      last === first ? first.text : first.text + last.text,
      first.spaced,
    );
    number.spelled = first.kind !== 'number';
    // "Two thousand five" is 2,005 or 2,500, and "5m" may be metres.
    const dropsScale =
      last.kind === 'numeral' &&
      last.value < 10n * ONE &&
      at(tokens, parsed.end - 2).kind === 'scale' &&
      at(tokens, parsed.end).kind !== 'unit';
    number.unsure = dropsScale || (first.unsure && last.kind !== 'scale') || last.text === 'm' || last.text === 'b';
    number.abbreviated = last.kind === 'scale' && last.text.length === 1;
    joined.push(number);
    i = parsed.end;
  }
  return joined;
}
