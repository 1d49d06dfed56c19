import type { Actor, Decider, StreamView } from '#core/ledger';
import { keyReused, notFound, Refusal } from '#core/refusal';
import { SECOND_MS } from '#core/time';
import { type AgentFacts, liveTask, type TaskClaim, type TaskRef, unendedTask, agentsBlocked } from './live-task.js';
import {
  findTask,
  isInScope,
  isUnder,
  rootIdOf,
  type Scope,
  type Task,
  type TaskEvent,
  taskStatus,
  type Turn,
  turnsOf,
} from './task.js';

export const MAX_DEPTH = 8;
export const MAX_TURNS = 200;

interface Opening extends TaskRef {
  readonly fingerprint: string;
  readonly agent: AgentFacts;
}

export interface RootOpening extends Opening {
  readonly scope: Scope;
  readonly lifetimeSeconds: number;
  readonly traceId: string;
  /** The orchestrator, then the user or the organisation. */
  readonly actingFor: readonly Actor[];
  readonly turn?: Turn;
}

/** What a sub-task asks for. An omitted field keeps the parent's value. */
export interface Narrowing extends Partial<Scope> {
  readonly lifetimeSeconds?: number;
}

export interface SubOpening extends Opening {
  readonly parent: TaskClaim;
  readonly wanted: Narrowing;
  readonly audience?: string;
}

/** A repeat is answered with a fresh token, so it is refused where a renewal would be. */
function repeated(stream: StreamView, opening: Opening): [] | Refusal | undefined {
  const known = findTask(stream, opening.taskId);
  if (!known) return undefined;
  if (known.fingerprint !== opening.fingerprint) return keyReused();
  const task = unendedTask(stream, opening);
  return task instanceof Refusal ? task : [];
}

export const openTask: Decider<RootOpening, TaskEvent> = {
  name: 'OpenTask',
  decide(stream, opening) {
    const { taskId, fingerprint, agent, scope, lifetimeSeconds, traceId, actingFor, turn } = opening;
    const opened: TaskEvent = {
      type: 'TaskOpened',
      taskId,
      agentId: agent.id,
      ...scope,
      ancestors: [],
      actor: [{ role: 'agent', id: agent.id }, ...actingFor],
      traceId,
      expiresAt: stream.now + lifetimeSeconds * SECOND_MS,
      fingerprint,
    };
    return (
      agentsBlocked(stream, [agent]) ??
      repeated(stream, opening) ??
      (turn ? [opened, { type: 'UtteranceRecorded', taskId, ...turn }] : [opened])
    );
  },
};

/** The first way in which the wanted scope goes beyond the parent's. */
function widening(parent: Task, { purpose, fields, mounts, payments }: Narrowing): string | undefined {
  if (purpose !== undefined && purpose !== parent.purpose) return `the purpose ${purpose}`;
  if (payments && !parent.payments) return 'payments';
  const field = fields?.find((path) => !isInScope(parent, path));
  if (field !== undefined) return `the field ${field}`;
  const mount = mounts?.find((path) => !isUnder(path, parent.mounts));
  return mount === undefined ? undefined : `the mount ${mount}`;
}

export const openSubTask: Decider<SubOpening, TaskEvent> = {
  name: 'OpenSubTask',
  decide(stream, opening) {
    const { taskId, fingerprint, agent, wanted, audience } = opening;
    const parent = liveTask(stream, opening.parent);
    if (parent instanceof Refusal) return parent;
    const beyond =
      parent.audience !== undefined && audience === undefined ? 'use of this API' : widening(parent, wanted);
    if (beyond !== undefined)
      return new Refusal('forbidden', 'task_widened', `A sub-task can only narrow, and its parent lacks ${beyond}.`);
    if (parent.ancestors.length >= MAX_DEPTH)
      return new Refusal('conflict', 'task_too_deep', `Sub-tasks nest at most ${MAX_DEPTH} deep.`);
    const delegates: Actor[] = [];
    if (agent.id !== parent.agentId) delegates.push({ role: 'agent', id: agent.id });
    // A service that exchanges the token it was given becomes the one who acts.
    if (parent.audience !== undefined) delegates.push({ role: 'service', id: parent.audience });
    const opened: TaskEvent = {
      type: 'TaskOpened',
      taskId,
      agentId: agent.id,
      purpose: parent.purpose,
      fields: wanted.fields ?? parent.fields,
      mounts: wanted.mounts ?? parent.mounts,
      payments: wanted.payments ?? parent.payments,
      ancestors: [parent.taskId, ...parent.ancestors],
      actor: [...delegates, ...parent.actor],
      audience,
      traceId: parent.traceId,
      expiresAt: Math.min(stream.now + (wanted.lifetimeSeconds ?? Infinity) * SECOND_MS, parent.expiresAt),
      fingerprint,
    };
    return agentsBlocked(stream, [agent]) ?? repeated(stream, opening) ?? [opened];
  },
};

/** With `isKeyed`, the utterance's id derives from an idempotency key. */
export const appendWords: Decider<TaskRef & { turn: Turn; isKeyed: boolean }, TaskEvent> = {
  name: 'AppendWords',
  // The words may be "don't pay", which must not wait behind the agent's own requests.
  urgent: true,
  decide(stream, { turn, isKeyed, ...ref }) {
    const known = findTask(stream, ref.taskId);
    const turns = known ? turnsOf(stream, known) : [];
    // A repeat is recognised even once the task is over, or the caller would take it for new words and order again.
    const first = turns.find(({ utteranceId }) => utteranceId === turn.utteranceId);
    if (first) return first.digest === turn.digest ? [] : keyReused();
    const task = unendedTask(stream, ref);
    if (task instanceof Refusal) return task;
    // Without a key a retry cannot be told from the user repeating themselves, and it must not verify a second payment.
    if (!isKeyed && turns.at(-1)?.digest === turn.digest) return [];
    if (turns.length >= MAX_TURNS)
      return new Refusal(
        'conflict',
        'too_many_turns',
        `A task holds ${MAX_TURNS} utterances. End it and open another.`,
      );
    return [{ type: 'UtteranceRecorded', taskId: rootIdOf(task), ...turn }];
  },
};

export const renewToken: Decider<TaskClaim, TaskEvent> = {
  name: 'RenewTaskToken',
  decide(stream, claim) {
    const task = liveTask(stream, claim);
    return task instanceof Refusal ? task : [{ type: 'TaskTokenRenewed', taskId: task.taskId }];
  },
};

export const endTask: Decider<{ taskId: string }, TaskEvent> = {
  name: 'EndTask',
  urgent: true,
  worksRegardless: () => true,
  decide(stream, { taskId }) {
    const task = findTask(stream, taskId);
    if (!task) return notFound('task');
    // A task that looks expired is ended too, because it would be live again if the clock were ahead and set back.
    return taskStatus(stream, task, {}) === 'ended' ? [] : [{ type: 'TaskEnded', taskId }];
  },
};
