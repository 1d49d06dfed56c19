export * from './break-summary.js';
export * from './registration.js';
