export * from './domain/default-policy.js';
export * from './domain/policy.js';
export * from './domain/tree.js';
