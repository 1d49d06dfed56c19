export * from './job.js';
export * from './timer-runner.js';
export * from './lazy.js';
export type { FailedJob, QueueAddress } from './queues.js';
