// The amount check of version 1 of the rules. It decides no new payment. It is kept, unchanged, because the decisions
// that were made under it must still replay.
import type { Language } from '#context/directory';
import { rootIdOf, type Task, type UtteranceUsed } from '#context/tasks';
import type { Intent, PaymentEvent } from './events.js';
import type { TaskConversation } from './in-task.js';
import type { OrderCheck, Said } from './order-check.js';
import type { Reason } from './reasons.js';

/** What the amount grammar found in the user's words. The model has no part in the reading. */
export interface Words {
  readonly grammar: number;
  readonly language: Language;
  readonly total?: Said;
  readonly ceiling?: Said & { readonly inclusive: boolean };
  /** The user said not to pay. */
  readonly objects?: boolean;
  /** There is no total or ceiling, yet there are amounts, and not all of them are the payment's. */
  readonly unclear?: boolean;
  /** In a task: the user has since said something that may have changed the total. */
  readonly outdated?: boolean;
  /** In a task: the total has already verified a payment. */
  readonly used?: boolean;
  /** In a task: how much of the ceiling earlier payments have taken. */
  readonly takenMinor?: number;
}

/** How the words speak against paying this amount, if they do. Nothing else that vouches for it overrules them. */
function contradiction({ amountMinor }: Intent, words: Words | undefined): Reason | undefined {
  const { total, ceiling, objects, unclear, takenMinor = 0 } = words ?? {};
  if (total && total.minor !== amountMinor)
    return { code: 'amount_mismatch', said: { value: total.value, currency: total.currency } };
  const tooMuchMinor = ceiling ? (ceiling.minor ?? 0) + Number(ceiling.inclusive) : Infinity;
  if (ceiling && amountMinor >= tooMuchMinor)
    return { code: 'amount_above_ceiling', said: { value: ceiling.value, currency: ceiling.currency } };
  if (objects) return { code: 'words_object' };
  // A ceiling is on all that is paid under it, or splitting a payment would get around it.
  if (takenMinor + amountMinor >= tooMuchMinor) return { code: 'words_already_used' };
  return unclear ? { code: 'words_unclear' } : undefined;
}

/** The rules reject a payment whose quote or mandate does not hold, so naming one is enough here. */
export function checkAmount(intent: Intent, words: Words | undefined): OrderCheck {
  const reason = contradiction(intent, words);
  if (reason && reason.code !== 'words_unclear') return { reason };
  if (intent.quoteId !== undefined) return reason ? { reason } : { by: 'quote' };
  if (words?.total && !words.used && !words.outdated) return { by: 'words' };
  // The user named one payment and has said nothing since. A second is a retry under a made-up order number.
  const isRepeat = words?.used && !words.outdated;
  if (intent.mandateId !== undefined && !isRepeat) return reason ? { reason } : { by: 'mandate' };
  if (!words?.total) return { reason: { code: 'amount_not_stated' } };
  return { reason: { code: words.used ? 'words_already_used' : 'words_outdated' } };
}

/** The words with what earlier payments of the task have used of them. */
export function wordsAfterUse(root: Task, conversation: TaskConversation, words?: Words): Words | undefined {
  const isUsed = conversation.utteranceId !== undefined && conversation.utteranceId === root.usedUtteranceId;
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
  { utteranceId }: TaskConversation,
  words?: Words,
): UtteranceUsed[] {
  const isFinal = outcome.some((event) => event.type === 'PaymentRejected' && event.offerUntil === undefined);
  if (utteranceId === undefined || isFinal || !words || words.used) return [];
  const used = { type: 'UtteranceUsed', taskId: rootIdOf(task), utteranceId, usedBy: paymentId } as const;
  if (!words.total) return [{ ...used, takesMinor: amountMinor }];
  return words.total.minor === amountMinor ? [used] : [];
}
