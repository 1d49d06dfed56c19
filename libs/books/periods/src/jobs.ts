import { Injectable, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { calendarSlice, Journal, timesOf } from '#books/journal';
import { ReconciliationSearch } from '#books/reconciliation';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, systemOrigin } from '#core/ledger';
import { Clock, MINUTE_MS } from '#core/time';
import { ClosePeriods } from './commands/periods.js';
import { dueClose } from './domain/closing.js';

const MAX_DAYS_PER_RUN = 62;

/** Closes the periods that are due, and finishes the reports of any that were locked just before a crash. */
@Injectable()
export class PeriodCloseJob implements Job {
  readonly name = 'period-close';
  readonly everyMs = MINUTE_MS;
  readonly callsProvider = false;
  readonly isIrreversible = true;
  private readonly logger = new Logger(PeriodCloseJob.name);
  private warnedOf: string | undefined;

  constructor(
    private readonly commands: CommandBus,
    private readonly ledger: Ledger,
    private readonly journal: Journal,
    private readonly reconciliations: ReconciliationSearch,
    private readonly clock: Clock,
  ) {}

  async *due(): AsyncIterable<string> {
    yield* (await this.pending()).slice(0, 1);
  }

  async run(): Promise<JobResult> {
    for (let day = 0; day < MAX_DAYS_PER_RUN; day++) {
      const periods = [...new Set(await this.pending())];
      if (periods.length === 0) break;
      await this.commands.execute(new ClosePeriods({ periods }, systemOrigin(this.name)));
    }
    return 'done';
  }

  private async pending(): Promise<string[]> {
    const firstDate = await this.journal.firstDate();
    const { unreported, timeZone, due } = await this.ledger.read(calendarSlice.streams, (stream) => {
      const { unreported, timeZone } = stream.state(calendarSlice);
      return { unreported: [...unreported], timeZone, due: dueClose(stream, firstDate) };
    });
    if (!due) return unreported;
    // Only payments and runs count, because the clock dated them. A statement's rows bring their own dates.
    const { fromDate, toDate } = due.evidence;
    const times = timesOf(due.evidence, timeZone);
    if ((await this.journal.hasPaymentIn(fromDate, toDate)) || (await this.reconciliations.hasRunIn(times)))
      return [...unreported, ...due.periods];
    if (this.warnedOf !== fromDate && this.clock.now() >= times.to) {
      this.warnedOf = fromDate;
      const silence = `The log has no payment or reconciliation from ${fromDate} to ${toDate}`;
      this.logger.warn(
        `${silence}, so the clock may be ahead. Check it, and close ${due.periods.join(' and ')} by hand.`,
      );
    }
    return unreported;
  }
}
