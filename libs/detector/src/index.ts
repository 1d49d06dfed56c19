export * from './detect.js';
export * from './spans.js';
export * from './squeeze.js';
