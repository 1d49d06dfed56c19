import type { Unit } from './units.js';

/** What a word does in a sentence about money. The vocabularies list the words of each kind. */
export type Cue =
  // Structure
  | 'word'
  | 'filler'
  | 'article'
  | 'break'
  | 'is'
  | 'for'
  | 'at'
  | 'to'
  | 'of'
  | 'and'
  | 'or'
  | 'dash'
  | 'slash'
  // Verbs and nouns that make a nearby number a price
  | 'pay'
  | 'buy'
  | 'act'
  | 'priceNoun'
  | 'fee'
  // Quantities and arithmetic
  | 'per'
  | 'each'
  | 'times'
  | 'plus'
  | 'add'
  | 'minus'
  | 'off'
  | 'offer'
  | 'together'
  | 'percent'
  | 'tenths'
  // Which of several prices counts
  | 'total'
  | 'net'
  | 'now'
  | 'list'
  | 'was'
  | 'past'
  | 'paid'
  | 'done'
  | 'balance'
  | 'included'
  // Changes of mind
  | 'not'
  | 'without'
  | 'no'
  | 'stop'
  | 'correct'
  | 'instead'
  // Bounds and approximations, before or after their number
  | 'atMost'
  | 'below'
  | 'atMostAfter'
  | 'over'
  | 'about'
  | 'nearly'
  | 'vagueAfter'
  // Sentences that are not a plain order to pay
  | 'questionMark'
  | 'polite'
  | 'doubt'
  // Numbers that name something
  | 'labelBefore'
  | 'labelAfter'
  | 'month';

/** `number` is a figure whose job is not known yet; it ends as money, a bare price, a count, a rate or a label. */
export type Kind =
  | Cue
  | 'measure'
  | 'recurring'
  | 'unit'
  | 'numeral'
  | 'scale'
  | 'fraction'
  | 'number'
  | 'money'
  | 'bare'
  | 'count'
  | 'rate'
  | 'label';

export interface Meaning {
  readonly kind: Kind;
  readonly value?: bigint;
  readonly unit?: Unit | undefined;
  readonly measure?: string;
}

export class Token {
  kind: Kind;
  value: bigint;
  unit: Unit | undefined;
  /** What a count counts, or what a price is for one of. */
  measure: string;
  /** Written in words or Chinese numerals. */
  spelled = false;
  /** Could be read as another number, so no total may rest on it. */
  unsure = false;
  /** A bare number that only its place in the sentence suggests is a price. */
  weak = false;

  constructor(
    meaning: Meaning,
    readonly text: string,
    /** White space comes before it. */
    readonly spaced: boolean,
  ) {
    this.kind = meaning.kind;
    this.value = meaning.value ?? 0n;
    this.unit = meaning.unit;
    this.measure = meaning.measure ?? '';
  }
}

const EDGE = new Token({ kind: 'break' }, '', true);

/** Beyond either end of the text lies a clause break. */
export function at(tokens: readonly Token[], index: number): Token {
  return index >= 0 && index < tokens.length ? (tokens[index] ?? EDGE) : EDGE;
}

export function endsClause(token: Token): boolean {
  return token.kind === 'break' || token.kind === 'questionMark';
}

export function isPrice(token: Token): boolean {
  return token.kind === 'money' || token.kind === 'bare';
}

export function kinds(...list: Kind[]): ReadonlySet<Kind> {
  return new Set(list);
}

/** Splits a vocabulary line. Phrases are written with underscores. */
export function words(line: string): string[] {
  return line
    .trim()
    .split(/\s+/)
    .map((word) => word.replaceAll('_', ' '));
}

/** Every word of the first line followed by every word of the second, as a vocabulary line. */
export function pairs(firsts: string, seconds: string, joint = ''): string {
  return firsts
    .split(' ')
    .flatMap((first) => seconds.split(' ').map((second) => first + joint + second))
    .join(' ');
}
