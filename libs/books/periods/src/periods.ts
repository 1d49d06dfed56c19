import { Injectable } from '@nestjs/common';
import { type Page, paged, type PageRequest } from '#core/database';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, type Origin, type StreamView, systemOrigin } from '#core/ledger';
import { notFound } from '#core/refusal';
import { MINUTE_MS, toIso } from '#core/time';
import type { Book, ReportedBreaks } from '#books/journal';
import { totalsOf } from '#books/journal';
import { Journal, type TrialBalance } from '#books/journal';
import { journalProjection } from '#books/journal';
import type { JournalTables } from '#books/journal';
import { Breaks } from '#books/reconciliation';
import {
  type CalendarSettings,
  calendarSlice,
  closePeriods,
  findPeriodEvent,
  periodsDue,
  recordReport,
  setCalendar,
} from '#books/journal';
import { addDays, datesOf, startOfDate } from '#books/journal';
import type { BookReport, PeriodReport } from '#books/journal';
import { ReadModels } from '#core/projections';

const STREAM = calendarSlice.streams;
const MAX_DAYS_PER_RUN = 62;

export interface CalendarView extends CalendarSettings {
  /** The first day that is not locked. Null until the first close. */
  readonly openFrom: string | null;
}

function calendarOf(stream: StreamView): CalendarView {
  const { timeZone, closeAfterDays, openFrom } = stream.state(calendarSlice);
  return { timeZone, closeAfterDays, openFrom: openFrom || null };
}

function bookReport({ accounts, movements }: TrialBalance, breaks: readonly ReportedBreaks[]): BookReport {
  return {
    accounts,
    movements,
    fees: totalsOf(movements).map(({ currency, feesMinor }) => ({ currency, amountMinor: feesMinor })),
    breaks,
  };
}

/** Closes days and months. A report is an event, so nothing that happens later can change it. */
@Injectable()
export class Periods {
  constructor(
    private readonly ledger: Ledger,
    private readonly models: ReadModels,
    private readonly journal: Journal,
    private readonly breaks: Breaks,
  ) {}

  calendar(): Promise<CalendarView> {
    return this.ledger.read(STREAM, calendarOf);
  }

  setCalendar(settings: CalendarSettings, origin: Origin): Promise<CalendarView> {
    return this.ledger.transact({ stream: STREAM, decider: setCalendar, input: settings, origin }, calendarOf);
  }

  /** The lock goes into the log first. Whatever the journal has for the period after reading that far is final. */
  async close(period: string, origin: Origin): Promise<PeriodReport> {
    await this.closeAll([period], origin);
    return this.report(period);
  }

  async report(period: string): Promise<PeriodReport> {
    const reported = await this.ledger.read(STREAM, (stream) => findPeriodEvent(stream, period, 'PeriodReported'));
    if (!reported) throw notFound('period_report');
    return reported.event.report;
  }

  /** Newest first. */
  async reports(request: PageRequest): Promise<Page<PeriodReport>> {
    const db = (await this.models.fresh(journalProjection)).tables<JournalTables>();
    const query = db.selectFrom('journal_periods').select('report').orderBy('period', 'desc');
    const fetch = async (before: string, limit: number): Promise<PeriodReport[]> =>
      (await query.where('period', '<', before).limit(limit).execute()).map(
        ({ report }) => JSON.parse(report) as PeriodReport,
      );
    return paged<PeriodReport, string>(request, '9999', ({ period }) => period, fetch);
  }

  /** Those that have been locked but not reported, as after a crash, and those that are due to close by themselves. */
  async pending(): Promise<string[]> {
    const [live, sandbox] = [await this.firstDate('live'), await this.firstDate('sandbox')];
    const first = [live, sandbox].filter((date) => date !== undefined).sort()[0];
    return this.ledger.read(STREAM, (stream) => [
      ...stream.state(calendarSlice).unreported,
      ...periodsDue(stream, first),
    ]);
  }

  /** Locks them together, so that a crash cannot leave out a month whose last day has closed. */
  async closeAll(periods: readonly string[], origin: Origin): Promise<void> {
    await this.ledger.transact({ stream: STREAM, decider: closePeriods, input: { periods }, origin });
    for (const period of periods) await this.finishReport(period, origin);
  }

  private async firstDate(book: Book): Promise<string | undefined> {
    const first = await this.models.db
      .tables<JournalTables>()
      .selectFrom('journal_entries')
      .select('date')
      .where('book', '=', book)
      .orderBy('date')
      .limit(1)
      .executeTakeFirst();
    return first?.date;
  }

  private async finishReport(period: string, origin: Origin): Promise<void> {
    const closed = await this.ledger.read(STREAM, (stream) =>
      stream.state(calendarSlice).unreported.has(period) ? findPeriodEvent(stream, period, 'PeriodClosed') : undefined,
    );
    if (!closed) return;
    const { timeZone } = closed.event;
    const dates = datesOf(period);
    const live = await this.journal.balances({ ...dates, book: 'live' });
    const sandbox = await this.journal.balances({ ...dates, book: 'sandbox' });
    // A rebuild that began between the reads would have left them short. This refuses if one is under way.
    await this.models.fresh(journalProjection);
    const range = {
      from: startOfDate(dates.fromDate, timeZone),
      to: startOfDate(addDays(dates.toDate, 1), timeZone),
    };
    const report: PeriodReport = {
      period,
      ...dates,
      timeZone,
      closedAt: toIso(closed.context.at),
      closedBy: closed.context.actor[0],
      chartVersion: live.chartVersion,
      live: bookReport(live, await this.breaks.totals('live', range)),
      sandbox: bookReport(sandbox, await this.breaks.totals('sandbox', range)),
    };
    await this.ledger.transact({ stream: STREAM, decider: recordReport, input: { report }, origin });
  }
}

@Injectable()
export class PeriodCloseJob implements Job {
  readonly name = 'period-close';
  readonly everyMs = MINUTE_MS;
  readonly callsProvider = false;
  readonly isIrreversible = true;

  constructor(private readonly periods: Periods) {}

  async *due(): AsyncIterable<string> {
    yield* (await this.periods.pending()).slice(0, 1);
  }

  async run(): Promise<JobResult> {
    for (let day = 0; day < MAX_DAYS_PER_RUN; day++) {
      const pending = await this.periods.pending();
      if (pending.length === 0) break;
      await this.periods.closeAll([...new Set(pending)], systemOrigin(this.name));
    }
    return 'done';
  }
}
