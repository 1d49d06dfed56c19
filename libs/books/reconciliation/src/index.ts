export { breakSummary, type BreakTotal } from './break-summary.js';
export { Breaks, type BulkResult, MAX_BULK_BREAKS } from './breaks.js';
export {
  BREAK_KINDS,
  BREAK_STATUSES,
  type BreakEvent,
  type BreakKind,
  type BreakStatus,
  type Standing,
  STANDINGS,
} from './domain/breaks.js';
export { type Report, type Run, RUN_STATUSES, RUN_TRIGGERS, type Total } from './domain/runs.js';
export { Reconciler } from './reconciler.js';
export { ReconciliationModule } from './reconciliation.module.js';
export { ReconciliationSearch } from './search.js';
export { type Imported, periodOf, StatementImporter, withScratchFile } from './statements/importer.js';
export {
  type BreakView,
  type NoteView,
  runView,
  type RunView,
  STATEMENT_STATUSES,
  statementView,
  type StatementView,
} from './views.js';
