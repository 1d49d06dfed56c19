import { LRUCache } from 'lru-cache';
import { DateTime, IANAZone } from 'luxon';

export const SECOND_MS = 1_000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export type CalendarUnit = 'day' | 'week' | 'month' | 'year';

export interface CalendarPeriod {
  /** The local date on which it starts, as 2027-01-31. */
  readonly date: string;
  readonly startsAt: number;
  readonly endsAt: number;
}

// Time-zone arithmetic costs more than the rest of a decision. Every zone's days now start on a quarter hour, so
// periods are kept by that, and a walk through past days does not push out today.
const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const periods = new LRUCache<string, CalendarPeriod>({ max: 20_000 });

/** The runtime takes CST for Chicago and BST for Dhaka, which is seldom what was meant. */
const AMBIGUOUS_ZONE = /^(?!utc|gmt|prc)[a-z]{3}$/i;

export function isTimeZone(name: unknown): name is string {
  if (typeof name !== 'string' || AMBIGUOUS_ZONE.test(name)) return false;
  return /^[A-Za-z][\w+/-]{0,63}$/.test(name) && IANAZone.create(name).isValid;
}

/** The local day, week (from Monday), month or year that the instant falls in. */
export function periodAt(at: number, timeZone: string, unit: CalendarUnit): CalendarPeriod {
  const key = `${unit} ${timeZone} ${Math.floor(at / QUARTER_HOUR_MS)}`;
  const known = periods.get(key);
  if (known && known.startsAt <= at && at < known.endsAt) return known;
  const start = firstMoment(DateTime.fromMillis(at, { zone: timeZone }), unit);
  const end = firstMoment(start.set({ hour: 12 }).plus({ [unit]: 1 }), unit);
  const period = { date: start.toFormat('yyyy-MM-dd'), startsAt: start.toMillis(), endsAt: end.toMillis() };
  periods.set(key, period);
  return period;
}

export function localHour(at: number, timeZone: string): number {
  return DateTime.fromMillis(at, { zone: timeZone }).hour;
}

export function toIso(at: number): string {
  return new Date(at).toISOString();
}

/** Where the clocks go back at one in the morning, midnight happens twice. The period starts at the first. */
function firstMoment(time: DateTime, unit: CalendarUnit): DateTime {
  const start = time.startOf(unit);
  return DateTime.min(start, ...start.getPossibleOffsets());
}
