import { minorDigits } from './currencies.js';

export interface Money {
  readonly amountMinor: number;
  readonly currency: string;
}

/** Small enough that thousands of the largest amounts still add up to a safe integer. */
export const MAX_AMOUNT_MINOR = 999_999_999_999;

export function sameMoney(a: Money, b: Money): boolean {
  return a.amountMinor === b.amountMinor && a.currency === b.currency;
}

/** "19.9" CNY is 1990. Undefined when the text is not a plain decimal or not a whole number of minor units. */
export function toMinor(decimal: string, currency: string): number | undefined {
  const match = /^(-?\d+)(?:\.(\d+))?$/.exec(decimal);
  if (!match) return undefined;
  const [, whole = '', fraction = ''] = match;
  const digits = minorDigits(currency);
  if (/[1-9]/.test(fraction.slice(digits))) return undefined;
  const minor = Number(whole + fraction.slice(0, digits).padEnd(digits, '0'));
  return Number.isSafeInteger(minor) ? minor || 0 : undefined;
}

/** 1990 CNY is "19.90". */
export function toDecimal({ amountMinor, currency }: Money): string {
  const digits = minorDigits(currency);
  const text = String(Math.abs(amountMinor)).padStart(digits + 1, '0');
  const decimal = digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
  return amountMinor < 0 ? `-${decimal}` : decimal;
}

/** For people: "CNY 1,990.00". The code rather than a symbol, because ¥ and $ each name several currencies. */
export function formatMoney(money: Money): string {
  const [whole = '', fraction] = toDecimal(money).split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return `${money.currency} ${fraction === undefined ? grouped : `${grouped}.${fraction}`}`;
}
