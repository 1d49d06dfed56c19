import type { Agent, RestoreFacts } from '#context/directory';
import type { StreamView } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { findTask, type Task, tasksSlice, taskStatus } from './task.js';

export type AgentFacts = Omit<Agent, 'name'>;

export interface TaskRef extends RestoreFacts {
  readonly taskId: string;
  /** Absent when the caller holds an API key and merely names the task. */
  readonly tokenExpiresAt?: number;
}

/** What a command says about the task that it runs in. It goes into the decider's input, and so into the log. */
export interface TaskClaim extends TaskRef {
  /** The task's agent, then each other agent above it, as the directory had them. */
  readonly agents: readonly [AgentFacts, ...AgentFacts[]];
}

interface LiveTask extends Task {
  /** The task's agent, with only the roles that every agent above it has too. */
  readonly agent: AgentFacts;
  /** The task's agent, then those above it. A rule that denies any of them denies the task. */
  readonly agents: readonly AgentFacts[];
}

/**
 * The task, unless it or its token has run out. This check is enough for commands that only stop things, such as
 * cancelling.
 */
export function unendedTask(stream: StreamView, ref: TaskRef): Task | Refusal {
  const { taskId, tokenExpiresAt } = ref;
  const task = findTask(stream, taskId);
  if (!task) return notFound('task');
  const kind = tokenExpiresAt === undefined ? 'conflict' : 'unauthenticated';
  const status = taskStatus(stream, task, ref);
  if (status !== 'live') return new Refusal(kind, `task_${status}`, `The task has ${status}.`);
  return stream.now < (tokenExpiresAt ?? Infinity)
    ? task
    : new Refusal(kind, 'unauthenticated', 'The task token has expired.');
}

export function switchedOff(agents: readonly AgentFacts[]): Refusal | undefined {
  const disabled = agents.find(({ enabled }) => !enabled);
  return disabled && new Refusal('forbidden', 'agent_disabled', `The agent ${disabled.id} is switched off.`);
}

/** Why no task of these agents may act on this stream just now. */
export function agentsBlocked(stream: StreamView, agents: readonly AgentFacts[]): Refusal | undefined {
  const { frozen } = stream.state(tasksSlice);
  return (
    switchedOff(agents) ??
    (frozen ? new Refusal('forbidden', 'user_frozen', 'The user has frozen their agents.') : undefined)
  );
}

/** The task that a command may act in at this revision, or why it may not. */
export function liveTask(stream: StreamView, claim: TaskClaim): LiveTask | Refusal {
  const task = unendedTask(stream, claim);
  if (task instanceof Refusal) return task;
  const { agents } = claim;
  const roles = agents[0].roles.filter((role) => agents.every((agent) => agent.roles.includes(role)));
  return agentsBlocked(stream, agents) ?? { ...task, agent: { ...agents[0], roles }, agents };
}
