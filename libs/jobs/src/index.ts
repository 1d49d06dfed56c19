export * from './job.js';
export * from './timer-runner.js';
