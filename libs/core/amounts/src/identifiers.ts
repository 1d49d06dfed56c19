import { codeAt } from './digits.js';
import { lookUp } from './lexicon.js';
import { isDigit, isLetter } from './normalise.js';
import { kinds } from './token.js';

/** Bounds the work at each word. A longer code is read in pieces. */
const MAX_LENGTH = 48;
const RUN = /^[a-z\d]+(?:[-_][a-z\d]+)*/;
const PIECES = /[a-z]+|\d+/g;
/** Words that people type against a figure: "pay5", "usd20", "under30". */
const TOUCHING = kinds(
  'pay',
  'unit',
  'times',
  'total',
  'plus',
  'atMost',
  'below',
  'for',
  'numeral',
  'fee',
  'priceNoun',
);

function isAlphanumeric(code: number): boolean {
  return isDigit(code) || isLetter(code);
}

function goesWithFigure(piece: string): boolean {
  if (isDigit(piece.charCodeAt(0)) || piece === 'x') return true;
  const kind = lookUp(piece, 0)?.meaning.kind;
  return piece.length > 1 && kind !== undefined && (TOUCHING.has(kind) || kind === 'measure');
}

/** The order, booking or model code at `start`, if letters and digits make one: A12B, INV-2027-001, but not 2x15usd. */
export function readIdentifier(text: string, start: number, isAnnounced: boolean): string | undefined {
  if (!isAlphanumeric(text.charCodeAt(start)) || (start > 0 && isAlphanumeric(text.charCodeAt(start - 1))))
    return undefined;
  const run = RUN.exec(text.slice(start, start + MAX_LENGTH))?.[0] ?? '';
  if (!/\d/.test(run) || !/[a-z]/.test(run)) return undefined;

  const pieces = run.match(PIECES) ?? [];
  if (pieces.length <= 4 && pieces.every(goesWithFigure)) return undefined;
  const end = start + run.length;
  const isNumberFirst = isDigit(run.charCodeAt(0));
  // The digits go on as a price in "netflix15.99" and KFC25元.
  const goesOn = (text[end] === '.' && isDigit(codeAt(text, end + 1))) || lookUp(text, end)?.meaning.kind === 'unit';
  if (pieces.length === 2) return (isNumberFirst ? isAnnounced : !goesOn) ? run : undefined;
  return isNumberFirst && !isAnnounced && /^\d+k?-/.test(run) ? undefined : run;
}
