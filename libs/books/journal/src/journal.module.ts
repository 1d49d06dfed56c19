import { DirectoryModule } from '#context/directory';
import { PolicyModule } from '#context/policy';
import { Feature } from '#core/features';
import { calendarSlice } from './domain/calendar.js';
import { merchantPayoutsSlice, recordMerchantPayout } from './domain/merchant-payouts.js';
import { JournalExport } from './journal-export.js';
import { CHART, Journal } from './journal.js';
import { journalProjection } from './projection.js';

@Feature({
  imports: [DirectoryModule, PolicyModule],
  slices: [calendarSlice, merchantPayoutsSlice],
  deciders: [recordMerchantPayout],
  projections: [journalProjection],
  policies: [CHART],
  providers: [Journal, JournalExport],
  exports: [Journal, JournalExport],
})
export class JournalModule {}
