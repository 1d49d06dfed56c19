import type { Caller } from '#context/identity';
import type { RolloutTarget } from '#context/policy';
import { type TaskOwner, type TaskClaim, TaskContext } from '#context/tasks';
import type { Origin } from '#core/ledger';
import { Refusal } from '#core/refusal';

/** The task that a caller acts in. */
export interface ActingTask {
  readonly owner: TaskOwner;
  readonly origin: Origin;
  /** The task's user and its agent, which decide whether a policy's rollout covers the task. */
  readonly party: RolloutTarget;
  /** Reads the agents from the directory at each call, so that one switched off in the meantime is noticed. */
  claim(): TaskClaim;
}

/** An agent acts in its token's task. Any other caller names a task. */
export async function actingTask(tasks: TaskContext, caller: Caller, taskId?: string): Promise<ActingTask> {
  const { principal } = caller;
  if (principal.role === 'agent') {
    if (taskId !== undefined && taskId !== principal.taskId)
      throw new Refusal('invalid', 'invalid_request', 'A task token acts only in its own task. Leave `taskId` out.');
    const owner = await tasks.owner(principal.userKey);
    const party = { userKey: owner.userKey, agentId: principal.id };
    return { owner, origin: caller, party, claim: () => tasks.claim(principal) };
  }
  if (taskId === undefined) throw new Refusal('invalid', 'invalid_request', 'taskId is required without a task token.');
  const { owner, task, origin } = await tasks.named(taskId, caller);
  return { owner, origin, party: { userKey: owner.userKey, agentId: task.agentId }, claim: () => tasks.claimOn(task) };
}
