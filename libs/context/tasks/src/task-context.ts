import { Injectable } from '@nestjs/common';
import { Directory, ServiceState, type User, Users } from '#context/directory';
import { type Caller, ownerOf, type TaskAgent } from '#context/identity';
import { type Actor, ID_PART_LENGTH, Ledger, type Origin, userStream } from '#core/ledger';
import { notFound } from '#core/refusal';
import { Vault } from '#core/vault';
import type { AgentFacts, TaskClaim, TaskRef } from './domain/live-task.js';
import { findTask, isWithin, ORGANISATION_KEY, type Task, TASK_ID } from './domain/task.js';

/** The user or the organisation that a task belongs to. The organisation has no `userId`. */
export type TaskOwner = Omit<User, 'userId'> & { readonly userId?: string };

interface NamedTask {
  readonly owner: TaskOwner;
  /** The task as it was read a moment ago. Only a decider can say whether it is still live. */
  readonly task: Task;
  /** The caller's actor chain, with the task's trace id. */
  readonly origin: Origin;
}

export function digestOf({ key }: TaskOwner, text: string): string {
  return key.digest(text).slice(0, ID_PART_LENGTH);
}

/**
 * An agent's idempotency keys are its task's own. No key holds a newline, so no other caller can claim or guess one.
 */
export function scopedKey({ principal }: Caller, idempotencyKey: string): string {
  return principal.role === 'agent' ? `\n${principal.taskId} ${idempotencyKey}` : idempotencyKey;
}

/** Gathers what a command needs to run in a task. */
@Injectable()
export class TaskContext {
  constructor(
    private readonly directory: Directory,
    private readonly serviceState: ServiceState,
    private readonly users: Users,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  /**
   * The input of `liveTask`, from an agent's verified token. Refuses while paused or when the configuration is stale.
   */
  claim({ taskId, actor, expiresAt }: TaskAgent): TaskClaim {
    const { voidBefore } = this.serviceState.admit();
    return { taskId, voidBefore, agents: this.agentsOf(actor), tokenExpiresAt: expiresAt };
  }

  /** Like `claim`, for a caller who holds an API key and names the task. */
  claimOn({ taskId, actor }: { readonly taskId: string; readonly actor: readonly Actor[] }): TaskClaim {
    return { taskId, voidBefore: this.serviceState.admit().voidBefore, agents: this.agentsOf(actor) };
  }

  /** Like `claim`, but undefined for a caller who is not an agent, and so acts in no task. */
  claimOf({ principal }: Caller): TaskClaim | undefined {
    return principal.role === 'agent' ? this.claim(principal) : undefined;
  }

  agentsOf(actor: readonly Actor[]): TaskClaim['agents'] {
    const [own = '', ...above] = new Set(actor.filter(({ role }) => role === 'agent').map(({ id }) => id));
    return [this.agent(own), ...above.map((id) => this.agent(id))];
  }

  /** The input of `unendedTask`. It works while paused or stale, so use it only to stop things or report a status. */
  ref({ taskId, expiresAt }: { readonly taskId: string; readonly expiresAt?: number }): TaskRef {
    return { taskId, tokenExpiresAt: expiresAt, voidBefore: this.serviceState.lastKnown.voidBefore };
  }

  agent(agentId: string): AgentFacts {
    const agent = this.directory.agents.current.get(agentId);
    if (!agent) throw notFound('agent');
    const { id, version, roles, enabled, model, vendor } = agent;
    return { id, version, roles, enabled, model, vendor };
  }

  /** `userKey` comes out of a token or an id. `subject` names what the caller was looking for. */
  async owner(userKey: string, subject = 'task'): Promise<TaskOwner> {
    if (userKey !== ORGANISATION_KEY) return this.users.byKey(userKey, subject);
    return { userKey, stream: userStream(userKey), key: await this.vault.ensure(userKey) };
  }

  /** The task of that id. An agent finds only its own and those below it. */
  async named(taskId: string, caller: Caller): Promise<NamedTask> {
    const { principal, actor } = caller;
    const owner = await this.owner(ownerOf(taskId, TASK_ID, caller));
    const task = await this.ledger.read(owner.stream, (stream) => findTask(stream, taskId), {
      urgent: principal.role !== 'agent',
    });
    if (!task || (principal.role === 'agent' && !isWithin(task, principal.taskId))) throw notFound('task');
    return { owner, task, origin: { actor, traceId: task.traceId } };
  }
}
