import type { ForeignEvent, Slice } from '#core/ledger';
import { FINANCE_STREAMS } from './postings.js';
import { addDays, dateAt, datesOf } from './dates.js';
import type { PeriodReport } from './report.js';

export interface CalendarSettings {
  readonly timeZone: string;
  /** How many whole days after its end a period closes by itself. Without it, finance closes each. */
  readonly closeAfterDays?: number;
}

/** All that decides which day an entry posts on. It is in the log, so that a rebuild posts each on the same day. */
export interface PostingCalendar {
  timeZone: string;
  /** Every day before this one is locked. Empty until the first close. */
  openFrom: string;
}

export type CalendarEvent =
  | ({ readonly type: 'CalendarSet' } & CalendarSettings)
  /** Locks the period and all before it. Its report follows, once the journal has been read up to here. */
  | { readonly type: 'PeriodClosed'; readonly period: string; readonly timeZone: string }
  | { readonly type: 'PeriodReported'; readonly period: string; readonly report: PeriodReport };

export interface Calendar extends PostingCalendar {
  closeAfterDays?: number;
  /** Closed, and waiting for a report. */
  unreported: Set<string>;
}

export const FIRST_CALENDAR: Readonly<PostingCalendar> = { timeZone: 'UTC', openFrom: '' };

/** Updates `calendar` in place. */
export function evolveCalendar(calendar: PostingCalendar, event: CalendarEvent | ForeignEvent): void {
  if (event.type === 'CalendarSet') calendar.timeZone = event.timeZone;
  if (event.type !== 'PeriodClosed') return;
  const next = addDays(datesOf(event.period).toDate, 1);
  if (next > calendar.openFrom) calendar.openFrom = next;
}

/** The day of the moment or, if that is locked, the first that is open. */
export function postingDate({ timeZone, openFrom }: PostingCalendar, at: number): string {
  const date = dateAt(at, timeZone);
  return date < openFrom ? openFrom : date;
}

export const calendarSlice: Slice<Calendar, CalendarEvent | ForeignEvent> = {
  name: 'finance-calendar',
  version: 1,
  streams: `${FINANCE_STREAMS}periods`,
  initial: () => ({ ...FIRST_CALENDAR, unreported: new Set() }),
  evolve(calendar, event) {
    evolveCalendar(calendar, event);
    if (event.type === 'CalendarSet') calendar.closeAfterDays = event.closeAfterDays;
    if (event.type === 'PeriodClosed') calendar.unreported.add(event.period);
    if (event.type === 'PeriodReported') calendar.unreported.delete(event.period);
  },
  keysOf: (event) => ('period' in event ? [event.period] : undefined),
};
