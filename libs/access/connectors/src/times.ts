import { DateTime } from 'luxon';
import { DAY_MS, toIso } from '#core/time';
import type { InstantRange } from './connector.js';

/** The margin is more than any two time zones differ by. */
const MARGIN_MS = 2 * DAY_MS;
const LAST_DATE = Date.UTC(9999, 11, 31);

/** An ISO 8601 date or time. One without an offset is the user's local time. Undefined if it is neither. */
export function instantOf(text: string, timeZone: string): number | undefined {
  const time = DateTime.fromISO(text.replace(' ', 'T'), { zone: timeZone });
  return time.isValid ? time.toMillis() : undefined;
}

/** Whole dates that cover the range in whatever zone the source keeps. The exact range is applied on return. */
export function coveringDates({ from, to }: InstantRange): { from?: string; to?: string } {
  const dateOf = (at: number): string => toIso(Math.min(at, LAST_DATE)).slice(0, 10);
  return {
    from: from === undefined || from <= 0 ? undefined : dateOf(from - MARGIN_MS),
    to: to === undefined ? undefined : dateOf(to + MARGIN_MS),
  };
}
