export * from './domain/findings.js';
export * from './domain/policy.js';
export * from './terms.js';
