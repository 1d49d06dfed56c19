import type { StreamView } from '#core/ledger';
import { orThrow, Refusal } from '#core/refusal';
import {
  findTask,
  isWithin,
  liveTask,
  rootIdOf,
  type Task,
  type TaskClaim,
  type TaskRef,
  unendedTask,
} from '#context/tasks';
import type { Intent } from './events.js';
import { findEvent } from './history.js';
import type { Payment } from './payment.js';

/** The task that a payment is proposed in, and how much of it had been said when its words were read. */
export interface TaskConversation extends TaskClaim {
  readonly turns: number;
  /** The turn that began the order. */
  readonly utteranceId?: string;
  /** A keyed digest of that turn's words. */
  readonly digest?: string;
  /** Keyed digests of what the order asks for, in words that a new task would repeat. */
  readonly gists?: readonly string[];
}

export const WORDS_CHANGED = 'words_changed';

function outOfScope(message: string): Refusal {
  return new Refusal('forbidden', 'outside_task_scope', message);
}

function paying(task: Task | Refusal): Task {
  const found = orThrow(task);
  if (!found.payments) throw outOfScope('This task may not deal with payments.');
  return found;
}

/** Throws unless the task has not ended and may deal with payments. */
export function payingTask(stream: StreamView, ref: TaskRef): Task {
  return paying(unendedTask(stream, ref));
}

/** Throws unless the task is live, not stopped, and may deal with payments. Without a claim there is no task to check. */
export function checkTask(stream: StreamView, claim: TaskClaim | undefined): void {
  if (claim) paying(liveTask(stream, claim));
}

/** A freeze or a kill switch is left to the rules, so that the attempt is recorded as a rejected payment. */
export function proposingTask(stream: StreamView, claim: TaskClaim, { mandateId }: Intent): Task {
  const task = payingTask(stream, claim);
  if (mandateId !== undefined && claim.agents.length > 1)
    throw outOfScope('A task that was handed to another agent may not use a mandate, which its parent could not.');
  return task;
}

/** Whether the payment was proposed in the task or below it. Throws once the task has ended. */
export function isOfTask(stream: StreamView, { intent, follows }: Payment, ref: TaskRef): boolean {
  orThrow(unendedTask(stream, ref));
  const taskId = findEvent(stream, follows ?? intent.paymentId, 'IntentRecorded')?.taskId;
  const task = taskId === undefined ? undefined : findTask(stream, taskId);
  return task !== undefined && isWithin(task, ref.taskId);
}

/** The task that holds the conversation. Throws if the user has spoken since it was read. */
export function unchangedRoot(stream: StreamView, task: Task, { turns }: TaskConversation): Task {
  const root = findTask(stream, rootIdOf(task));
  if (root?.turns === turns) return root;
  throw new Refusal('conflict', WORDS_CHANGED, 'The user is still speaking. Send the same request again.');
}
