import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import {
  type BookReport,
  type CalendarSettings,
  calendarSlice,
  datesOf,
  Journal,
  journalProjection,
  type PeriodReport,
  timesOf,
  totalsOf,
  type TrialBalance,
} from '#books/journal';
import { Breaks } from '#books/reconciliation';
import type { Period } from '#books/statements';
import { LedgerCommand } from '#core/features';
import { Ledger, type Origin } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { closePeriods, findPeriodEvent, recordReport, setCalendar } from '../domain/closing.js';
import { calendarOf, type CalendarView } from '../queries/periods.js';

const STREAM = calendarSlice.streams;

export class SetCalendar extends LedgerCommand<CalendarSettings, CalendarView> {}

@CommandHandler(SetCalendar)
export class SetCalendarHandler implements ICommandHandler<SetCalendar> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input, caller }: SetCalendar): Promise<CalendarView> {
    return this.ledger.transact({ stream: STREAM, decider: setCalendar, input, origin: caller }, calendarOf);
  }
}

/**
 * Locks the periods in one commit, so that a crash cannot leave out a month whose last day has closed, and then reports
 * each. What the journal has for a period once it has read the lock is final.
 */
export class ClosePeriods extends LedgerCommand<{ periods: readonly string[] }> {}

@CommandHandler(ClosePeriods)
export class ClosePeriodsHandler implements ICommandHandler<ClosePeriods> {
  constructor(
    private readonly ledger: Ledger,
    private readonly models: ReadModels,
    private readonly journal: Journal,
    private readonly breaks: Breaks,
  ) {}

  async execute({ input, caller }: ClosePeriods): Promise<void> {
    await this.ledger.transact({ stream: STREAM, decider: closePeriods, input, origin: caller });
    for (const period of input.periods) await this.finishReport(period, caller);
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
    const report: PeriodReport = {
      period,
      ...dates,
      timeZone,
      closedAt: toIso(closed.context.at),
      closedBy: closed.context.actor[0],
      chartVersion: live.chartVersion,
      live: await this.bookReport(live, timesOf(dates, timeZone)),
      sandbox: await this.bookReport(sandbox, timesOf(dates, timeZone)),
    };
    await this.ledger.transact({ stream: STREAM, decider: recordReport, input: { report }, origin });
  }

  private async bookReport({ book, accounts, movements }: TrialBalance, times: Period): Promise<BookReport> {
    const fees = totalsOf(movements).map(({ currency, feesMinor }) => ({ currency, amountMinor: feesMinor }));
    return { accounts, movements, fees, breaks: await this.breaks.totals(book, times) };
  }
}
