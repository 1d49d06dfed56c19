import { calendarSlice } from '../periods/domain/calendar.js';
import { PeriodCloseJob, Periods } from '../periods/periods.js';
import { merchantPayoutsSlice } from './domain/merchant-payouts.js';
import { CHART, Journal } from './journal.js';
import { JournalExport } from './journal-export.js';
import { journalProjection } from './projection.js';

export type { CalendarSettings } from '../periods/domain/calendar.js';
export { isPeriod } from '../periods/domain/dates.js';
export type * from '../periods/domain/report.js';
export { type CalendarView, Periods } from '../periods/periods.js';
export {
  ACCOUNT_KEY,
  ACCOUNT_NAME,
  type AccountKey,
  type Book,
  BOOKS,
  type Chart,
  type ChartAccount,
} from './domain/accounts.js';
export { ENTRY_KINDS, type EntryKind } from './domain/entries.js';
export type { MerchantPayout } from './domain/merchant-payouts.js';
export type { AccountBalance, MovementTotal, Totals } from './domain/sums.js';
export { EXPORT_FORMATS, type ExportFormatName } from './export-formats.js';
export {
  CHART,
  type Dimension,
  DIMENSIONS,
  Journal,
  type Selection,
  type TotalsView,
  type TrialBalance,
} from './journal.js';
export { JournalExport } from './journal-export.js';
export { journalProjection } from './projection.js';

/** What the journal and its periods add to the service. */
export const journalFeature = {
  slices: [calendarSlice, merchantPayoutsSlice],
  projections: [journalProjection],
  services: [Journal, JournalExport, Periods],
  jobs: [PeriodCloseJob],
  policies: [CHART],
};
