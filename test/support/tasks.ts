import type { TaskWithToken } from '#context/tasks';
import type { Payer } from './payer.js';
import type { RequestOptions } from './service.js';

/** A task of the agent `assistant` for this user. */
export function openTask({ service, userId }: Payer, fields: object = {}, options?: RequestOptions) {
  const body = { userId, agentId: 'assistant', purpose: 'shopping', ...fields };
  return service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', body, options);
}
