import type { Clock } from '#core/time';
import type { JobRunner } from './job.js';
import type { QueueLimits } from './queue-runner.js';
import type { QueueAddress, Queues } from './queues.js';

// BullMQ is slow to load, and only a deployment with Redis needs it.

export async function openQueueRunner(address: QueueAddress, limits: QueueLimits, clock: Clock): Promise<JobRunner> {
  const { QueueRunner } = await import('./queue-runner.js');
  return new QueueRunner(address, limits, clock);
}

export async function visitQueues<Result>(
  address: QueueAddress,
  work: (queues: Queues) => Promise<Result>,
): Promise<Result> {
  return (await import('./queues.js')).Queues.visit(address, work);
}
