export * from './proofs/index.js';
export * from './traces.js';
export * from './trail.js';
