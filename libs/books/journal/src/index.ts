export { ChartOfAccounts } from './chart-schema.js';
export { type AccountKey, type Book, BOOKS } from './domain/accounts.js';
export {
  type CalendarSettings,
  calendarSlice,
  closePeriods,
  findPeriodEvent,
  periodsDue,
  recordReport,
  setCalendar,
} from './domain/calendar.js';
export { addDays, datesOf, isPeriod, startOfDate } from './domain/dates.js';
export { ENTRY_KINDS, type EntryKind } from './domain/entries.js';
export type { MerchantPayout } from './domain/merchant-payouts.js';
export {
  ADJUSTMENT_ACCOUNTS,
  type AdjustmentAccount,
  type AdjustmentPosted,
  FINANCE_STREAMS,
  type Movement,
  type ProviderAccount,
  type StandIn,
  type StatementMovementsPosted,
} from './domain/postings.js';
export type { BookReport, PeriodReport, ReportedBreaks } from './domain/report.js';
export { type AccountBalance, type MovementTotal, type Totals, totalsOf } from './domain/sums.js';
export { EXPORT_FORMATS, type ExportFormatName } from './export-formats.js';
export { JournalExport } from './journal-export.js';
export {
  CHART,
  type Dimension,
  DIMENSIONS,
  Journal,
  type Selection,
  type TotalsView,
  type TrialBalance,
} from './journal.js';
export { JournalModule } from './journal.module.js';
export { journalProjection } from './projection.js';
export type { JournalTables } from './tables.js';
