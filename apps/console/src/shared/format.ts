import type { Schemas } from '#client';
import { isCurrency, minorDigits, type Money, toDecimal, toMinor } from '#core/money';
import { locale } from './language.js';

type Instant = string | number | Date;

/** Exact: the amount goes to Intl as a decimal string, with ISO 4217's digits where the browser's own differ. */
export function money(amount: Money): string {
  const digits = minorDigits(amount.currency);
  return new Intl.NumberFormat(locale, {
    style: 'currency',
    currency: amount.currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  }).format(toDecimal(amount) as `${number}`);
}

/** What the user said, which may name no currency, or a fraction that its currency lacks. */
export function stated({ value, currency }: Schemas['StatedAmount']): string {
  if (currency === null) return value;
  const amountMinor = isCurrency(currency) ? toMinor(value, currency) : undefined;
  return amountMinor === undefined ? `${currency} ${value}` : money({ amountMinor, currency });
}

export function count(value: number): string {
  return value.toLocaleString(locale);
}

const DAY = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

/** These are in the reader's own time zone. */
export function date(at: Instant): string {
  return new Date(at).toLocaleDateString(locale, DAY);
}

export function dateTime(at: Instant): string {
  return new Date(at).toLocaleString(locale, { ...DAY, ...MINUTE });
}

export function exactTime(at: Instant): string {
  return new Date(at).toLocaleString(locale, { ...DAY, ...MINUTE, second: '2-digit', timeZoneName: 'short' });
}

/** A day of the calendar, as "2026-03-01", which is the same day in every time zone. */
export function calendarDay(day: string, options: Intl.DateTimeFormatOptions = DAY): string {
  return new Date(day).toLocaleDateString(locale, { ...options, timeZone: 'UTC' });
}

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

const UNITS = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', MINUTE_MS],
  ['second', 1_000],
] as const;

function inLargestUnit(spanMs: number): [number, Intl.RelativeTimeFormatUnit] {
  const [unit, unitMs] = UNITS.find(([, ms]) => Math.abs(spanMs) >= ms) ?? UNITS[3];
  return [Math.round(spanMs / unitMs), unit];
}

/** "in 5 minutes", "3 days ago". */
export function relativeTime(at: Instant, now: number = Date.now()): string {
  const [value, unit] = inLargestUnit(new Date(at).getTime() - now);
  return new Intl.RelativeTimeFormat(locale, { numeric: value === 0 ? 'auto' : 'always' }).format(value, unit);
}

/** "30 days", rounded to its largest unit. */
export function duration(spanMs: number): string {
  const [value, unit] = inLargestUnit(spanMs);
  return new Intl.NumberFormat(locale, { style: 'unit', unit, unitDisplay: 'long' }).format(value);
}
