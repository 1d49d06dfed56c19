import { type Slice, USER_STREAMS } from '#core/ledger';
import { DAY_MS } from '#core/time';
import type { OrderUsed, PaymentEvent } from './events.js';

interface UnrecordedUses {
  /** The last payment that came with words. They are recorded just before its intent. */
  lastWithWords?: string;
  /** By payment, oldest first. */
  uses: Map<string, { taskId: string; at: number }>;
}

/**
 * The payments that drew on a task's words and have no `OrderUsed`, which version 1 of the rules did not write. Under
 * later rules a payment leaves this list in the commit in which it enters. No task outlives a day, so nor does an entry.
 */
export const unrecordedUsesSlice: Slice<UnrecordedUses, PaymentEvent | OrderUsed> = {
  name: 'unrecorded-uses',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ uses: new Map() }),
  evolve(state, event, at) {
    const { uses } = state;
    switch (event.type) {
      case 'UtteranceRecorded':
        state.lastWithWords = event.paymentId;
        break;
      case 'IntentRecorded':
        for (const [paymentId, use] of uses) {
          if (at < use.at + DAY_MS) break;
          uses.delete(paymentId);
        }
        if (event.taskId !== undefined && event.paymentId === state.lastWithWords)
          uses.set(event.paymentId, { taskId: event.taskId, at });
        break;
      case 'PaymentRejected':
        if (event.offerUntil === undefined) uses.delete(event.paymentId);
        break;
      case 'OrderUsed':
        uses.delete(event.usedBy);
        break;
      default:
    }
  },
};
