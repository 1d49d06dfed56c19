import { LRUCache } from 'lru-cache';
import { DateTime } from 'luxon';
import type { InstantRange } from '#access/connectors';
import { type CalendarPeriod, DAY_MS, periodAt, toIso } from '#core/time';
import type { DateRange } from './domain/forms.js';
import type { LocalTime } from './domain/minimise.js';

const MAX_CACHED_DAYS = 10_000;

// The bounds of days are cached, because time-zone arithmetic costs more than the rest of a read.
const days = new LRUCache<string, CalendarPeriod>({
  max: MAX_CACHED_DAYS,
  memoMethod(key) {
    const [date = '', zone = ''] = key.split(' ');
    return periodAt(DateTime.fromISO(`${date}T12:00`, { zone }).toMillis(), zone, 'day');
  },
});

export function instantsOf({ from, to }: DateRange, timeZone: string): InstantRange {
  return {
    from: from === undefined ? undefined : days.memo(`${from} ${timeZone}`).startsAt,
    to: to === undefined ? undefined : days.memo(`${to} ${timeZone}`).endsAt,
  };
}

/** That many local days, ending today. */
export function lastDays(count: number, { now, timeZone }: LocalTime): DateRange {
  const to = periodAt(now, timeZone, 'day').date;
  return { from: toIso(Date.parse(to) - (count - 1) * DAY_MS).slice(0, to.length), to };
}
