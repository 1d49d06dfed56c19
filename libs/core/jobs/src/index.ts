export type { Job, JobResult, JobRunner } from './job.js';
export { openQueueRunner, visitQueues } from './lazy.js';
export type { FailedJob, QueueAddress } from './queues.js';
export { TimerRunner } from './timer-runner.js';
