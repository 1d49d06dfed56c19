export * from './batcher.js';
export * from './database.js';
export * from './paging.js';
export * from './sqlite.js';
