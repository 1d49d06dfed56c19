import { DateTime } from 'luxon';
import type { Period } from '#books/statements';
import { periodAt } from '#core/time';

/** Dates are written as 2027-01-31, so they sort as text. */
export function addDays(date: string, days: number): string {
  return DateTime.fromISO(date, { zone: 'utc' }).plus({ days }).toFormat('yyyy-MM-dd');
}

/** A period is named as 2027-01-31 or 2027-01. Both of its dates are inclusive. */
export interface PeriodDates {
  readonly unit: 'day' | 'month';
  readonly fromDate: string;
  readonly toDate: string;
}

export function isPeriod(name: unknown): name is string {
  return typeof name === 'string' && /^2\d{3}-\d\d(-\d\d)?$/.test(name) && DateTime.fromISO(name).isValid;
}

export function monthOf(date: string): string {
  return date.slice(0, 'yyyy-MM'.length);
}

export function datesOf(period: string): PeriodDates {
  if (period !== monthOf(period)) return { unit: 'day', fromDate: period, toDate: period };
  const toDate = DateTime.fromISO(period, { zone: 'utc' }).endOf('month').toFormat('yyyy-MM-dd');
  return { unit: 'month', fromDate: `${period}-01`, toDate };
}

export function dateAt(at: number, timeZone: string): string {
  return periodAt(at, timeZone, 'day').date;
}

/** The day is found from its noon, since the clocks may skip or repeat midnight. */
function startOfDate(date: string, timeZone: string): number {
  return periodAt(DateTime.fromISO(`${date}T12:00`, { zone: timeZone }).toMillis(), timeZone, 'day').startsAt;
}

/** The moments from the start of one date up to the end of another. */
export function timesOf({ fromDate, toDate }: Omit<PeriodDates, 'unit'>, timeZone: string): Period {
  return { from: startOfDate(fromDate, timeZone), to: startOfDate(addDays(toDate, 1), timeZone) };
}
