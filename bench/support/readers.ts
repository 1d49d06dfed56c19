import type { ReadResult } from '#access/consent';
import type { TaskWithToken } from '#context/tasks';
import { Payer } from '../../test/support/payer.js';
import type { Service } from '../../test/support/service.js';

export const STEPS = { fields: ['health.vitals.steps'], reason: 'To see whether you have moved enough' };

export async function saveCoach(service: Service): Promise<void> {
  await service.call(service.keys.admin, 'PUT /v1/agents/coach', { name: 'Coach', roles: ['health_assistant'] });
}

/** The coach's task for a new user, who has let it read their steps. */
export async function consentingTask(service: Service): Promise<TaskWithToken> {
  const payer = await Payer.create(service);
  const terms = { userId: payer.userId, agentId: 'coach', purpose: 'fitness_coaching', tokenSeconds: 3_600 };
  const task = await service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', terms);
  const { requestId = '' } = await service.call<ReadResult>(task.token, 'POST /v1/data/reads', STEPS);
  await payer.call(`POST /v1/consent-requests/${requestId}/approve`, { fields: STEPS.fields });
  return task;
}
