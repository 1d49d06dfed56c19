import { fromDigits, MAX_WHOLE_DIGITS, PLACES } from './decimal.js';
import { isDigit } from './normalise.js';

export interface Figure {
  readonly end: number;
  /** Undefined for a date, a time or an identifier. */
  readonly value: bigint | undefined;
  readonly unsure: boolean;
  readonly topOfRange?: boolean;
}

export function codeAt(text: string, index: number): number {
  return index < text.length ? text.charCodeAt(index) : 0;
}

function skipDigits(text: string, start: number): number {
  let end = start;
  while (isDigit(codeAt(text, end))) end++;
  return end;
}

const MAX_FIGURE_LENGTH = 32;
const DECIMAL = /^(\d+)\.(\d+)$/;
/** Western (1,234,567.89) or Indian (12,34,567.89) grouping. */
const GROUPED = /^([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/;
const EUROPEAN = /^([1-9]\d{0,2}(?:\.\d{3})+|\d+),(\d\d?)$|^([1-9]\d{0,2}(?:\.\d{3}){2,})$/;

function figure(end: number, whole: string, fraction: string, unsure: boolean): Figure {
  const fits = whole.length <= MAX_WHOLE_DIGITS && fraction.length <= PLACES;
  return { end, value: fits ? fromDigits(whole, fraction) : undefined, unsure };
}

/** Whether the character at `index` joins the digits on both its sides into one figure. */
function joins(text: string, start: number, index: number): boolean {
  if (!isDigit(codeAt(text, index + 1))) return false;
  const mark = text[index];
  // A second hyphen is what tells a date (2026-03-15) from a range (300-500).
  if (mark === '-')
    return text[skipDigits(text, index + 1)] === '-' || text.slice(Math.max(start, index - 5), index).includes('-');
  return mark === '.' || mark === ',' || mark === ':' || mark === '/' || mark === "'";
}

/** Reads digits and the separators among them. */
export function readDigits(text: string, start: number): Figure {
  const plainEnd = skipDigits(text, start);
  let end = plainEnd;
  while (joins(text, start, end)) end = skipDigits(text, end + 1);
  const written = text.slice(start, end);
  // 19。9 is a decimal typed on a Chinese keyboard, or two sentences.
  const afterStop = start >= 2 && text[start - 1] === '。' && isDigit(text.charCodeAt(start - 2));
  if (end === plainEnd) return figure(end, written, '', afterStop);
  if (written.length > MAX_FIGURE_LENGTH) return { end, value: undefined, unsure: true };

  const decimal = DECIMAL.exec(start === plainEnd ? `0${written}` : written);
  // 1.299 is a thousand and more in half of Europe.
  if (decimal) return figure(end, decimal[1] ?? '', decimal[2] ?? '', decimal[2]?.length === 3);
  const grouped = GROUPED.exec(written);
  if (grouped) return figure(end, (grouped[1] ?? '').replaceAll(',', ''), grouped[2] ?? '', false);
  const european = EUROPEAN.exec(written);
  if (!european) return { end, value: undefined, unsure: true };
  const [, whole = european[3] ?? '', fraction = ''] = european;
  const inEuros = /€|eur/.test(text.slice(Math.max(0, start - 4), end + 4));
  return figure(end, whole.replaceAll('.', ''), fraction, !inEuros && !whole.includes('.'));
}
