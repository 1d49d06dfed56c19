export * from './domain/versions.js';
export * from './policies.js';
