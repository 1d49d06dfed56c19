import type { Decider, ForeignEvent, RecordedEvent, Slice, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { FINANCE_STREAMS } from './postings.js';
import { addDays, dateAt, datesOf, monthOf } from './dates.js';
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

/** The day on which it happened or, if that is locked, the first that is open. */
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

export function findPeriodEvent<Type extends CalendarEvent['type']>(
  stream: StreamView,
  period: string,
  type: Type,
): RecordedEvent<CalendarEvent & { type: Type }> | undefined {
  return stream.recall(period).find(({ event }) => event.type === type) as
    RecordedEvent<CalendarEvent & { type: Type }> | undefined;
}

export const setCalendar: Decider<CalendarSettings, CalendarEvent> = {
  name: 'SetCalendar',
  decide(stream, { timeZone, closeAfterDays }) {
    const known = stream.state(calendarSlice);
    const isSame = known.timeZone === timeZone && known.closeAfterDays === closeAfterDays;
    return isSame ? [] : [{ type: 'CalendarSet', timeZone, closeAfterDays }];
  },
};

export const closePeriods: Decider<{ periods: readonly string[] }, CalendarEvent> = {
  name: 'ClosePeriods',
  prefetch: ({ periods }) => periods,
  decide(stream, { periods }) {
    const { timeZone } = stream.state(calendarSlice);
    const open = periods.filter((period) => !findPeriodEvent(stream, period, 'PeriodClosed'));
    const running = open.find((period) => datesOf(period).toDate >= dateAt(stream.now, timeZone));
    if (running !== undefined)
      return new Refusal('conflict', 'period_not_over', `${running} has not ended yet in ${timeZone}.`);
    return open.map((period) => ({ type: 'PeriodClosed', period, timeZone }));
  },
};

/** The first report of a period is its only one. */
export const recordReport: Decider<{ report: PeriodReport }, CalendarEvent> = {
  name: 'RecordPeriodReport',
  decide: (stream, { report }) =>
    stream.state(calendarSlice).unreported.has(report.period)
      ? [{ type: 'PeriodReported', period: report.period, report }]
      : [],
};

/** The next day that is due to close by itself, with its month if it is the last. `firstDate` is the journal's. */
export function periodsDue(stream: StreamView, firstDate: string | undefined): string[] {
  const { closeAfterDays, openFrom, timeZone } = stream.state(calendarSlice);
  if (closeAfterDays === undefined || firstDate === undefined) return [];
  const day = openFrom > firstDate ? openFrom : firstDate;
  if (addDays(day, closeAfterDays) >= dateAt(stream.now, timeZone)) return [];
  return datesOf(monthOf(day)).toDate === day ? [day, monthOf(day)] : [day];
}
