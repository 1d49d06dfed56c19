export { ChartOfAccounts } from './chart-schema.js';
export { RecordMerchantPayout } from './commands/merchant-payouts.js';
export { type AccountKey, type Book, BOOKS, CHART } from './domain/accounts.js';
export { type CalendarEvent, type CalendarSettings, calendarSlice } from './domain/calendar.js';
export { addDays, dateAt, datesOf, isPeriod, monthOf, timesOf } from './domain/dates.js';
export { ENTRY_KINDS, type EntryKind } from './domain/entries.js';
export type { MerchantPayout } from './domain/merchant-payouts.js';
export {
  ADJUSTMENT_ACCOUNTS,
  type AdjustmentAccount,
  type AdjustmentPosted,
  type ExpectedEntry,
  FINANCE_STREAMS,
  type Movement,
  type ProviderAccount,
  type StatementMovementsPosted,
} from './domain/postings.js';
export type { BookReport, PeriodReport, ReportedBreaks } from './domain/report.js';
export { type AccountBalance, type MovementTotal, type Totals, totalsOf } from './domain/sums.js';
export { JournalModule } from './journal.module.js';
export { EXPORT_FORMATS, type ExportFormatName } from './queries/export-formats.js';
export { JournalExport } from './queries/journal-export.js';
export {
  type Dimension,
  DIMENSIONS,
  Journal,
  type Selection,
  type TotalsView,
  type TrialBalance,
} from './queries/journal.js';
export { journalProjection } from './read-models/journal-projection.js';
