import {
  addDays,
  type CalendarEvent,
  type CalendarSettings,
  calendarSlice,
  dateAt,
  datesOf,
  monthOf,
  type PeriodReport,
} from '#books/journal';
import type { Decider, RecordedEvent, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';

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

/** A second report of a period is dropped, so two closes that race give the same report. */
export const recordReport: Decider<{ report: PeriodReport }, CalendarEvent> = {
  name: 'RecordPeriodReport',
  decide: (stream, { report }) =>
    stream.state(calendarSlice).unreported.has(report.period)
      ? [{ type: 'PeriodReported', period: report.period, report }]
      : [],
};

interface DueClose {
  /** A day, and its month if it is the month's last. */
  readonly periods: readonly string[];
  /** The log must show activity on one of these dates, both inclusive, before the periods close. */
  readonly evidence: { readonly fromDate: string; readonly toDate: string };
}

/**
 * What the clock says is next to close by itself. `firstDate` is the journal's. A clock that was set ahead leaves a gap
 * in the log's dates as long as its error, so the evidence has to follow the day closely: an error that is too small to
 * show is then covered by `closeAfterDays`.
 */
export function dueClose(stream: StreamView, firstDate: string | undefined): DueClose | undefined {
  const { closeAfterDays, openFrom, timeZone } = stream.state(calendarSlice);
  if (closeAfterDays === undefined || firstDate === undefined) return undefined;
  const day = openFrom > firstDate ? openFrom : firstDate;
  if (addDays(day, closeAfterDays) >= dateAt(stream.now, timeZone)) return undefined;
  return {
    periods: datesOf(monthOf(day)).toDate === day ? [day, monthOf(day)] : [day],
    evidence: { fromDate: addDays(day, 1), toDate: addDays(day, Math.max(1, closeAfterDays - 1)) },
  };
}
