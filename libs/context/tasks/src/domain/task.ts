import { isErased, isVoid, type RestoreFacts } from '#context/directory';
import type { IdKind } from '#context/identity';
import {
  type Actor,
  type ClockCorrected,
  recallCorrected,
  type Slice,
  type StreamView,
  USER_STREAMS,
} from '#core/ledger';

export const TASK_ID: IdKind = { prefix: 'tsk', subject: 'task' };

/**
 * Takes the place of a user's pseudonym, so that the organisation's tasks have a stream and a vault key of their own.
 */
export const ORGANISATION_KEY = '0'.repeat(24);

/** Older tasks are recalled by key, so a stream's state is no larger for having had many. */
export const MAX_TASKS_IN_STATE = 32;

/** What a task may do. A sub-task's is never wider than its parent's. */
export interface Scope {
  readonly purpose: string;
  /** Fields, or nodes above them. Without it, only the purpose and the permission tree limit the task. */
  readonly fields?: readonly string[];
  /** Nodes of the permission tree that the task is mounted on. */
  readonly mounts: readonly string[];
  readonly payments: boolean;
}

export interface TaskTerms extends Scope {
  readonly taskId: string;
  readonly agentId: string;
  /** The ids of the tasks above it, from its parent up to the root task. */
  readonly ancestors: readonly string[];
  /** Its agent, those that delegated to it, the orchestrator, and the user or the organisation. */
  readonly actor: readonly Actor[];
  /** The downstream service that its tokens are for. Such tokens open nothing here. */
  readonly audience?: string;
  readonly traceId: string;
  readonly expiresAt: number;
  /** Tells a retry from another request under the same idempotency key. */
  readonly fingerprint: string;
}

interface TaskState extends TaskTerms {
  readonly openedAt: number;
  endedAt?: number;
  /** How many times the user has spoken. Words are kept with the root task, for all of its sub-tasks. */
  turns: number;
  /** The last utterance that a payment drew on. */
  usedUtteranceId?: string;
  /** How much of its ceiling payments have taken. */
  usedMinor?: number;
}

export type Task = Readonly<TaskState>;

export interface SealedTurn {
  readonly utteranceId: string;
  /** The user's words, bound to `utteranceId`. */
  readonly sealed: string;
  /** The assistant's message that the user was answering. */
  readonly sealedShown?: string;
}

export interface Turn extends SealedTurn {
  /** A digest of the words and of the message that they answer, under the user's key. */
  readonly digest: string;
}

type TurnRecorded = { readonly type: 'UtteranceRecorded'; readonly taskId: string } & Turn;

export interface UtteranceUsed {
  readonly type: 'UtteranceUsed';
  readonly taskId: string;
  readonly utteranceId: string;
  /** The payment's id. */
  readonly usedBy: string;
  /** When the words state a ceiling: how much of it the payment takes. */
  readonly takesMinor?: number;
}

export type TaskEvent =
  | ({ readonly type: 'TaskOpened' } & TaskTerms)
  | { readonly type: 'TaskEnded'; readonly taskId: string }
  | { readonly type: 'TaskTokenRenewed'; readonly taskId: string }
  | TurnRecorded
  | UtteranceUsed;

/** Events that other libs write to the same stream. An utterance that came with a payment belongs to no task. */
type OtherEvent =
  ClockCorrected | { readonly type: 'UserFrozen' | 'UserUnfrozen' } | { readonly type: 'UtteranceRecorded' };

const taskKey = (taskId: string): string => `task ${taskId}`;

/** Updates `task` in place. */
function evolveTask(task: TaskState | undefined, event: TaskEvent, at: number): TaskState | undefined {
  if (event.type === 'TaskOpened') {
    const { taskId, agentId, ancestors, actor, audience, traceId, expiresAt, fingerprint } = event;
    const { purpose, fields, mounts, payments } = event;
    const terms = { taskId, agentId, ancestors, actor, audience, traceId, expiresAt, fingerprint };
    return { ...terms, purpose, fields, mounts, payments, openedAt: at, turns: 0 };
  }
  if (task && event.type === 'TaskEnded') task.endedAt = at;
  if (task && event.type === 'UtteranceRecorded') task.turns++;
  if (task && event.type === 'UtteranceUsed') {
    const before = task.usedUtteranceId === event.utteranceId ? (task.usedMinor ?? 0) : 0;
    if (event.takesMinor !== undefined) task.usedMinor = before + event.takesMinor;
    task.usedUtteranceId = event.utteranceId;
  }
  return task;
}

function changesTask(event: TaskEvent | OtherEvent): event is TaskEvent {
  const { type } = event;
  if (type === 'UtteranceRecorded') return 'taskId' in event;
  return type === 'TaskOpened' || type === 'TaskEnded' || type === 'UtteranceUsed';
}

export const tasksSlice: Slice<{ frozen: boolean; newest: Map<string, TaskState> }, TaskEvent | OtherEvent> = {
  name: 'tasks',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ frozen: false, newest: new Map() }),
  evolve(state, event, at) {
    if (event.type === 'UserFrozen' || event.type === 'UserUnfrozen') state.frozen = event.type === 'UserFrozen';
    if (event.type === 'ClockCorrected')
      for (const { taskId, openedAt } of state.newest.values()) if (openedAt > at) state.newest.delete(taskId);
    if (!changesTask(event)) return;
    const { newest } = state;
    const task = evolveTask(newest.get(event.taskId), event, at);
    if (task) newest.set(task.taskId, task);
    for (const [taskId, { expiresAt, endedAt }] of newest)
      if (endedAt !== undefined || expiresAt <= at || newest.size > MAX_TASKS_IN_STATE) newest.delete(taskId);
  },
  stoppableKeys: ({ newest }) => [...newest.keys()].map(taskKey),
  keysOf: (event) => (changesTask(event) ? [taskKey(event.taskId)] : undefined),
};

/** Any task of the stream, live or not. */
export function findTask(stream: StreamView, taskId: string): Task | undefined {
  const held = stream.state(tasksSlice).newest.get(taskId);
  if (held) return { ...held };
  let task: TaskState | undefined;
  for (const { event, context } of recallCorrected(stream, taskKey(taskId), ['expiresAt']))
    task = evolveTask(task, event as TaskEvent, context.at);
  return task;
}

export const TASK_STATUSES = ['live', 'ended', 'expired'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/**
 * A task ends with any of its ancestors, with its user's erasure, and with a restore, which may have lost its ending.
 */
export function taskStatus(stream: StreamView, task: Task, facts: RestoreFacts): TaskStatus {
  const hasEnded = (taskId: string): boolean => findTask(stream, taskId)?.endedAt !== undefined;
  if (isErased(stream)) return 'ended';
  if (task.endedAt !== undefined || isVoid(task.openedAt, facts) || task.ancestors.some(hasEnded)) return 'ended';
  return stream.now < task.expiresAt ? 'live' : 'expired';
}

export function rootIdOf({ taskId, ancestors }: Pick<Task, 'taskId' | 'ancestors'>): string {
  return ancestors.at(-1) ?? taskId;
}

/** What the user has said in the task or above it, oldest first. */
export function turnsOf(stream: StreamView, task: Task): Turn[] {
  return stream
    .recall(taskKey(rootIdOf(task)))
    .map(({ event }) => event as TaskEvent)
    .filter((event) => event.type === 'UtteranceRecorded');
}

/** Whether the path is one of the nodes, or lies below one. */
export function isUnder(path: string, nodes: readonly string[]): boolean {
  return nodes.some((node) => path === node || path.startsWith(`${node}.`));
}

export function isInScope({ fields }: Pick<Scope, 'fields'>, field: string): boolean {
  return fields === undefined || isUnder(field, fields);
}

/** The user or the organisation, as the last actor in a task's chain. */
export function ownerActor(userKey: string): Actor {
  return { role: userKey === ORGANISATION_KEY ? 'organisation' : 'user', id: userKey };
}

/** Whether the task is that one, or a sub-task of it at any depth. */
export function isWithin({ taskId, ancestors }: Task, otherId: string): boolean {
  return taskId === otherId || ancestors.includes(otherId);
}
