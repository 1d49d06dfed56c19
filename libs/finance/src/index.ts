export { STATEMENT_LIMITS } from './statements/limits.js';
export { type ColumnMapping, parseColumnMapping, readColumnMapping } from './statements/mapping.js';
export { parseReadingOptions, type ReadingOptions } from './statements/options.js';
export { readStatement } from './statements/read-statement.js';
export * from './statements/statement.js';
export * from './reconciliation/index.js';
export * from './journal/index.js';
