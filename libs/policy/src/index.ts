export * from './domain/diff.js';
export * from './domain/moves.js';
export type * from './domain/rehearsal.js';
export * from './domain/restoring.js';
export * from './domain/rollout.js';
export * from './domain/versions.js';
export * from './history.js';
export * from './policies.js';
