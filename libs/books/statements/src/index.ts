export { STATEMENT_LIMITS } from './limits.js';
export { parseMappingText, readColumnMapping } from './mapping.js';
export { parseReadingOptions } from './options.js';
export { readStatement, type StatementOptions } from './read-statement.js';
export { refuseFile } from './refusals.js';
export { namelessFile, withScratchFile } from './scratch-files.js';
export type {
  Period,
  RowKind,
  StatementFormat,
  StatementPart,
  StatementProgress,
  StatementRow,
  StatementSummary,
  StatementTotal,
  StatementWarning,
} from './statement.js';
