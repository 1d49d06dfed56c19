export * from './traces.js';
export * from './trail.js';
