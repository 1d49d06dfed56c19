import type { StreamView } from '#ledger';
import { orThrow, Refusal } from '#refusal';
import {
  findTask,
  isWithin,
  liveTask,
  rootIdOf,
  type Task,
  type TaskClaim,
  type TaskRef,
  unendedTask,
  type UtteranceUsed,
} from '#tasks';
import type { Words } from './amount-check.js';
import type { Intent, PaymentEvent } from './events.js';
import { findEvent } from './history.js';
import type { Payment } from './payment.js';

/** The task that a payment is proposed in, and how much of it had been said when its words were read. */
export interface Hearing extends TaskClaim {
  readonly turns: number;
  /** The utterance that the words' total comes from. */
  readonly utteranceId?: string;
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

/** The words as they stand at this revision. Throws if the user has spoken since they were read. */
export function standingWords(stream: StreamView, task: Task, hearing: Hearing, words?: Words): Words | undefined {
  const root = findTask(stream, rootIdOf(task));
  if (root?.turns !== hearing.turns)
    throw new Refusal('conflict', WORDS_CHANGED, 'The user is still speaking. Send the same request again.');
  const isUsed = hearing.utteranceId !== undefined && hearing.utteranceId === root.usedUtteranceId;
  if (!words || !isUsed) return words;
  return words.total ? { ...words, used: true } : { ...words, takenMinor: root.usedMinor };
}

/**
 * A payment of the amount that was said uses the words up, also when a quote vouches for it, and whatever becomes of it
 * later. Under a ceiling, each payment takes its share. Only a final rejection leaves them for a corrected attempt.
 */
export function wordsUsedBy(
  { paymentId, amountMinor }: Intent,
  outcome: readonly PaymentEvent[],
  task: Task,
  { utteranceId }: Hearing,
  words?: Words,
): UtteranceUsed[] {
  const isFinal = outcome.some((event) => event.type === 'PaymentRejected' && event.offerUntil === undefined);
  if (utteranceId === undefined || isFinal || !words || words.used) return [];
  const used = { type: 'UtteranceUsed', taskId: rootIdOf(task), utteranceId, usedBy: paymentId } as const;
  if (!words.total) return [{ ...used, takesMinor: amountMinor }];
  return words.total.minor === amountMinor ? [used] : [];
}
