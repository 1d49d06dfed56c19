export * from './commit.js';
export * from './event-log.js';
export * from './sqlite-log.js';
