export {
  type Imported,
  type ImportRequest,
  periodOf,
  StatementImporter,
  withScratchFile,
} from '../statements/importer.js';
export { parseMappingText } from '../statements/mapping.js';
export { namelessFile } from '../statements/spool.js';
export { statementMigrations, StatementStore } from '../statements/store.js';
export * from './break-summary.js';
export * from './breaks.js';
export {
  BREAK_KINDS,
  BREAK_STATUSES,
  type BreakEvent,
  type BreakKind,
  type BreakStatus,
  STANDINGS,
  type Standing,
} from './domain/breaks.js';
export { type Report, type Run, RUN_STATUSES, RUN_TRIGGERS, type Total } from './domain/runs.js';
export * from './reconciler.js';
export * from './registration.js';
export * from './search.js';
export * from './views.js';
export { ADJUSTMENT_ACCOUNTS, type AdjustmentAccount } from '../journal/domain/postings.js';
