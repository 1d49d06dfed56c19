export { Batcher } from './batcher.js';
export { Database, type Migrations, type OnConflict, type Row } from './database.js';
export { isOutage, Outage } from './outage.js';
export {
  DEFAULT_PAGE_SIZE,
  given,
  invalidCursor,
  mapPage,
  MAX_PAGE_SIZE,
  type Page,
  paged,
  pagedById,
  pagedByTime,
  type PageRequest,
  type TimeRange,
} from './paging.js';
export { connectPostgres, type PostgresOptions } from './postgres-pool.js';
export type { SelfCommittingCall } from './postgres-pooler.js';
export { openPostgres } from './postgres.js';
export { SqliteWriteCheck } from './sqlite-write-check.js';
export { connectSqlite, type Durability, openSqlite, preparedBy } from './sqlite.js';
export { serveWrites, type WriteOptions, WriterThread } from './writer-thread.js';
