export * from './batcher.js';
export * from './database.js';
export * from './outage.js';
export * from './paging.js';
export * from './postgres-pool.js';
export * from './postgres.js';
export * from './sqlite.js';
export * from './writer-thread.js';
