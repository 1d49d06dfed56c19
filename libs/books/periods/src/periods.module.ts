import { JournalModule } from '#books/journal';
import { ReconciliationModule } from '#books/reconciliation';
import { Feature } from '#core/features';
import { ClosePeriodsHandler, SetCalendarHandler } from './commands/periods.js';
import { closePeriods, recordReport, setCalendar } from './domain/closing.js';
import { PeriodCloseJob } from './jobs.js';
import { Periods } from './queries/periods.js';

@Feature({
  imports: [JournalModule, ReconciliationModule],
  deciders: [closePeriods, recordReport, setCalendar],
  jobs: [PeriodCloseJob],
  handlers: [SetCalendarHandler, ClosePeriodsHandler],
  providers: [Periods],
  exports: [Periods],
})
export class PeriodsModule {}
