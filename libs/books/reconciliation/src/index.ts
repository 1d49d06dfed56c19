export { type BulkResult, MAX_BULK_BREAKS, NoteBreak, ResolveBreak, ResolveBreaks } from './commands/breaks.js';
export { FetchBill } from './commands/fetch-bill.js';
export { ImportStatement, periodOf } from './commands/import-statement.js';
export { RequestReconciliation } from './commands/request-reconciliation.js';
export { RunReconciliation } from './commands/run-reconciliation.js';
export type { Imported } from './commands/statement-recorder.js';
export {
  BREAK_KINDS,
  BREAK_STATUSES,
  type BreakEvent,
  type BreakKind,
  type BreakStatus,
  SIDE_STATUSES,
  type SideStatus,
} from './domain/breaks.js';
export { type Report, type Run, RUN_STATUSES, RUN_TRIGGERS, type Total } from './domain/runs.js';
export { Breaks } from './queries/breaks.js';
export { ReconciliationSearch } from './queries/reconciliation-search.js';
export {
  type BreakView,
  type NoteView,
  type RunView,
  runView,
  STATEMENT_STATUSES,
  statementView,
  type StatementView,
} from './queries/views.js';
export { ReconciliationModule } from './reconciliation.module.js';
