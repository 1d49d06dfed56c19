import type { Language } from '#directory';
import type { Intent } from './events.js';
import type { Reason } from './reasons.js';

export interface Said {
  readonly value: string;
  readonly currency: string | null;
  /** In the payment's currency. Absent when the words cannot mean that currency. */
  readonly minor?: number;
}

/** What the grammar found in the user's words: the second channel, which the model has no part in. */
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
export function contradiction({ amountMinor }: Intent, words: Words | undefined): Reason | undefined {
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

export type AmountCheck = { readonly by: 'words' | 'quote' | 'mandate' } | { readonly reason: Reason };

/** The rules reject a payment whose quote or mandate does not hold, so naming one is enough here. */
export function checkAmount(intent: Intent, words: Words | undefined): AmountCheck {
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
