import type { Unit } from './denomination.js';
import { isLetter } from './normalise.js';

type Structure = 'word' | 'filler' | 'article' | 'break' | 'is' | 'for' | 'at' | 'to' | 'of' | 'and' | 'or';
type Mark = 'dash' | 'slash' | 'percent' | 'tenths' | 'questionMark';
/** Verbs and nouns that make a nearby number a price. */
type Commerce = 'pay' | 'buy' | 'act' | 'priceNoun' | 'fee';
type Arithmetic = 'per' | 'each' | 'times' | 'plus' | 'add' | 'minus' | 'off' | 'offer' | 'together';
/** Which of several prices counts. */
type PriceKind = 'total' | 'net' | 'now' | 'list' | 'was' | 'past' | 'paid' | 'done' | 'balance' | 'included';
type ChangeOfMind = 'not' | 'without' | 'no' | 'stop' | 'defer' | 'correct' | 'instead';
type Bound = 'atMost' | 'below' | 'atMostAfter' | 'over' | 'about' | 'nearly' | 'vagueAfter';
/** A `musing` asks, supposes or reports instead of ordering. `income` is money that comes in. */
type Mood = 'polite' | 'musing' | 'income';
/** A `doubt` leaves the amount open even in an order: a share, an instalment, a part that is not stated. */
type Doubt = 'doubt';
/** A currency or nationality that the grammar has no unit for. */
type Foreign = 'foreign';
/** Words that make a nearby number a name, a date or a size. */
type Naming = 'labelBefore' | 'labelAfter' | 'month';

/** What a word does in a sentence about money. The vocabularies list the words of each kind. */
export type Cue =
  Structure | Mark | Commerce | Arithmetic | PriceKind | ChangeOfMind | Bound | Mood | Doubt | Foreign | Naming;

/** A `number` is a figure whose job is not known yet; it ends as one of the others. */
type Job = 'number' | 'money' | 'bare' | 'count' | 'rate' | 'label';

export type Kind = Cue | Job | 'measure' | 'recurring' | 'unit' | 'numeral' | 'scale' | 'fraction';

/**
 * How much a number with no currency looks like a price. A `likely` one stands where an order puts its price, a `weak`
 * one may as well be a name, and with `none` it is taken for a label only because nothing says what else it is.
 */
export type Likeness = 'sure' | 'likely' | 'weak' | 'none';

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
  /** Its scale is one letter, as in 4k, which names things as often as sums. */
  abbreviated = false;
  /** Could be read as another number, so no total may rest on it. */
  unsure = false;
  likeness: Likeness = 'sure';
  /** The top of a range that is written as one numeral: the 30 of 二三十. */
  topOfRange = false;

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

const MAX_SKIPPED = 6;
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

/** A number, with or without a currency, before `classifyFigures` has given it a job. */
export function isFigure(token: Token): boolean {
  return token.kind === 'money' || token.kind === 'number';
}

export function isLatin(token: Token): boolean {
  return isLetter(token.text.charCodeAt(0));
}

const DETERMINERS = new Set(words('the a an that this those these my our your his her their its another'));

export function isDeterminer(token: Token): boolean {
  return DETERMINERS.has(token.text);
}

const POINTERS = new Set(words('的 那 这 那个 这个 那款 这款 那单 这单 那笔 这笔'));

/** After a price, it makes the price describe a thing: 19块的桃桃, 22块那个卤肉饭. */
export function pointsAtThing(token: Token): boolean {
  return POINTERS.has(token.text);
}

/** The nearest position from `index`, going by `step`, whose token is not skipped. It looks only a few tokens far. */
export function skip(
  tokens: readonly Token[],
  index: number,
  step: 1 | -1,
  isSkipped: (token: Token) => boolean,
): number {
  let i = index;
  while (Math.abs(i - index) < MAX_SKIPPED && isSkipped(at(tokens, i))) i += step;
  return i;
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
