import { Injectable } from '@nestjs/common';
import { type CalendarSettings, calendarSlice, type PeriodReport } from '#books/journal';
import { Ledger, type StreamView } from '#core/ledger';
import { notFound } from '#core/refusal';
import { findPeriodEvent } from '../domain/closing.js';

export interface CalendarView extends CalendarSettings {
  /** The first day that is not locked. Null until the first close. */
  readonly openFrom: string | null;
}

export function calendarOf(stream: StreamView): CalendarView {
  const { timeZone, closeAfterDays, openFrom } = stream.state(calendarSlice);
  return { timeZone, closeAfterDays, openFrom: openFrom || null };
}

@Injectable()
export class Periods {
  constructor(private readonly ledger: Ledger) {}

  calendar(): Promise<CalendarView> {
    return this.ledger.read(calendarSlice.streams, calendarOf);
  }

  /** A report is an event, so nothing that happens later can change it. */
  async report(period: string): Promise<PeriodReport> {
    const reported = await this.ledger.read(calendarSlice.streams, (stream) =>
      findPeriodEvent(stream, period, 'PeriodReported'),
    );
    if (!reported) throw notFound('period_report');
    return reported.event.report;
  }
}
