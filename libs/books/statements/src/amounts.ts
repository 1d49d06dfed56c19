import { Convention } from './convention.js';
import { BadValue } from './refusals.js';

/** Amounts are held exactly, as integers of this many decimals: the most that any provider writes. */
const SCALE_DIGITS = 5;

type DecimalMark = '.' | ',';

export interface Amount {
  readonly scaled: bigint;
  /** A currency sign or code written beside the number. */
  readonly unit?: string;
}

const PLAIN = /^-?\d{1,10}\.\d\d(?:000)?$/;
const ZERO: Amount = { scaled: 0n };
const MAX_LENGTH = 48;
const UNIT = /[A-Z]{0,2}\p{Sc}|[A-Z]{3}|元/u;
const SIGNED = /^(?:\+?([^-(].*)(?<!-)|-(.+)|\((.+)\)|(.+)-)$/;
const NUMBER = /^([\d.,' ]*\d)(?:e([-+]?\d{1,2}))?$/i;
// Thousands, or the lakhs and crores of India.
const GROUPED = /^[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}$/;
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;
// What binary floating point leaves behind the last real digit.
const NOISE = /^(0{4}|9{4})\d+$/;

const notAnAmount = (): BadValue => new BadValue('amount_invalid', 'is not an amount.');

/** Reads the amounts of one file, however its spreadsheet's locale spells them. */
export class AmountNotation {
  readonly mark: Convention<DecimalMark>;

  constructor(mark?: DecimalMark) {
    this.mark = new Convention(mark, 'decimal mark');
  }

  read(text: string): Amount {
    if (PLAIN.test(text)) {
      this.mark.shown('.');
      if (text === '0.00') return ZERO;
      // Twelve digits are well within what a double holds exactly.
      return { scaled: BigInt(Math.round(Number(text) * 100) * 1000) };
    }
    if (text.length > MAX_LENGTH) throw notAnAmount();
    const normal = text.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'");
    const unit = UNIT.exec(normal);
    if (unit && /\d/.test(normal.slice(0, unit.index)) && /\d/.test(normal.slice(unit.index))) throw notAnAmount();
    const [, positive, ...negative] = SIGNED.exec(normal.replace(UNIT, '').trim()) ?? [];
    const [, digits, exponent = '0'] = NUMBER.exec((positive ?? negative.join('')).trim()) ?? [];
    if (digits === undefined) throw notAnAmount();
    const scaled = scale(...this.split(digits), Number(exponent));
    return { scaled: positive === undefined ? -scaled : scaled, unit: unit?.[0] };
  }

  private split(digits: string): [whole: string, fraction: string] {
    const mark = this.markOf(digits);
    const [whole = '', fraction = '', extra] = mark === undefined ? [digits] : digits.split(mark);
    const wellFormed = extra === undefined && /^\d*$/.test(fraction) && (/^\d*$/.test(whole) || GROUPED.test(whole));
    if (!wellFormed) throw notAnAmount();
    if (mark !== undefined) this.mark.shown(mark);
    return [whole.replace(/\D/g, ''), fraction];
  }

  private markOf(digits: string): DecimalMark | undefined {
    const last = /[.,](?=[^.,]*$)/.exec(digits)?.[0] as DecimalMark | undefined;
    if (last === undefined) return undefined;
    if (EITHER_WAY.test(digits)) {
      return this.mark.needed('has a decimal mark or a thousands separator; say which with --decimal-mark.');
    }
    if (digits.indexOf(last) === digits.lastIndexOf(last)) return last;
    return last === '.' ? ',' : '.';
  }
}

function scale(whole: string, fraction: string, exponent: number): bigint {
  const excess = fraction.length - exponent - SCALE_DIGITS;
  if (excess <= 0) return BigInt(whole + fraction) * 10n ** BigInt(-excess);
  const digits = (whole + fraction).padStart(excess + 1, '0');
  const rest = digits.slice(-excess);
  if (/[1-9]/.test(rest) && !NOISE.test(rest)) {
    throw new BadValue('amount_invalid', `has more than ${SCALE_DIGITS} decimals.`);
  }
  return BigInt(digits.slice(0, -excess)) + (rest.startsWith('9') ? 1n : 0n);
}

const STEPS = Array.from({ length: SCALE_DIGITS + 1 }, (_, digits) => 10n ** BigInt(SCALE_DIGITS - digits));

/** One minor unit of a currency with this many decimals, scaled. */
export function stepOf(digits: number): bigint {
  return STEPS[digits] ?? 1n;
}

/** Rounds to the nearest step; a half goes away from zero. */
export function roundTo(scaled: bigint, step: bigint): bigint {
  return ((scaled + (scaled < 0n ? -step : step) / 2n) / step) * step;
}

/** For messages: at least two decimals, and as many more as there are. */
export function showScaled(scaled: bigint): string {
  const digits = String(scaled < 0n ? -scaled : scaled).padStart(SCALE_DIGITS + 1, '0');
  const text = `${digits.slice(0, -SCALE_DIGITS)}.${digits.slice(-SCALE_DIGITS)}`.replace(/0{1,3}$/, '');
  return scaled < 0n ? `-${text}` : text;
}

const signs = new Map<string, string | undefined>();

/** Whether this sign or code can mean this currency. */
export function isUnitOf(unit: string, currency: string): boolean {
  if (unit === currency || (currency === 'CNY' && (unit === '元' || unit === 'RMB'))) return true;
  if (!signs.has(currency)) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' });
    signs.set(currency, format.formatToParts(0).find(({ type }) => type === 'currency')?.value);
  }
  const sign = signs.get(currency) ?? currency;
  return unit === sign || unit === currency.slice(0, 2) + sign || unit === currency.slice(0, 1) + sign;
}
