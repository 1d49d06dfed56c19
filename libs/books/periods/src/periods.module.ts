import { closePeriods, JournalModule, recordReport, setCalendar } from '#books/journal';
import { ReconciliationModule } from '#books/reconciliation';
import { Feature } from '#core/features';
import { PeriodCloseJob, Periods } from './periods.js';

@Feature({
  imports: [JournalModule, ReconciliationModule],
  deciders: [closePeriods, recordReport, setCalendar],
  jobs: [PeriodCloseJob],
  providers: [Periods],
  exports: [Periods],
})
export class PeriodsModule {}
