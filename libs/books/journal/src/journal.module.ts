import { DirectoryModule } from '#context/directory';
import { PolicyModule } from '#context/policy';
import { Feature } from '#core/features';
import { RecordMerchantPayoutHandler } from './commands/merchant-payouts.js';
import { CHART } from './domain/accounts.js';
import { calendarSlice } from './domain/calendar.js';
import { merchantPayoutsSlice, recordMerchantPayout } from './domain/merchant-payouts.js';
import { JournalExport } from './queries/journal-export.js';
import { Journal } from './queries/journal.js';
import { journalProjection } from './read-models/journal-projection.js';

@Feature({
  imports: [DirectoryModule, PolicyModule],
  slices: [calendarSlice, merchantPayoutsSlice],
  deciders: [recordMerchantPayout],
  projections: [journalProjection],
  policies: [CHART],
  handlers: [RecordMerchantPayoutHandler],
  providers: [Journal, JournalExport],
  exports: [Journal, JournalExport],
})
export class JournalModule {}
