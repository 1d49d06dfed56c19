import { closePeriods, JournalModule, recordReport, setCalendar } from '#books/journal';
import { Feature } from '#core/features';
import { PeriodCloseJob, Periods } from './periods.js';

@Feature({
  imports: [JournalModule],
  deciders: [closePeriods, recordReport, setCalendar],
  jobs: [PeriodCloseJob],
  providers: [Periods],
  exports: [Periods],
})
export class PeriodsModule {}
