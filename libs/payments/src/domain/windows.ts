import { type CalendarUnit, HOUR_MS, periodAt } from '#time';

/** A limit's window. Its end is fixed when it opens, and is recorded, so a change of zone cannot move it. */
export interface Window {
  readonly date: string;
  readonly endsAt: number;
  readonly timeZone: string;
}

/**
 * After a change of zone, the new zone's midnight can follow the last window's end by minutes. Ending there would
 * hand out a second allowance, so a boundary this soon after is passed over. No two zones are 27 hours apart.
 */
const TOO_SOON_MS: Record<CalendarUnit, number> = {
  day: 23 * HOUR_MS - 1,
  week: 27 * HOUR_MS,
  month: 27 * HOUR_MS,
  year: 27 * HOUR_MS,
};

/** The window that is open now: the last one if it has not ended, and otherwise a new one. */
export function windowAt(now: number, last: Window | undefined, timeZone: string, unit: CalendarUnit): Window {
  if (last && now < last.endsAt) return last;
  const from = last && last.timeZone !== timeZone ? Math.max(now, last.endsAt + TOO_SOON_MS[unit]) : now;
  const { date, endsAt } = periodAt(from, timeZone, unit);
  return { date, endsAt, timeZone };
}
