export * from './commit.js';
export * from './copy.js';
export * from './event-log.js';
export * from './open.js';
export { preparePostgresLog } from './postgres-schema.js';
export * from './sqlite-log.js';
