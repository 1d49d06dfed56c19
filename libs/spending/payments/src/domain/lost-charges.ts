import { type RestoreFacts, profileSlice } from '#context/directory';
import type { Decider, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { periodAt } from '#core/time';
import type { LostCharge, LostChargeFound } from './events.js';
import { lostKey } from './history.js';
import { spendingSlice } from './spending.js';
import { type Window, windowAt } from './windows.js';

/** Release 0.1.0 only counted a lost charge against the limits. This is kept so that those decisions replay. */
export const recordLostCharge: Decider<LostCharge, LostChargeFound> = {
  name: 'RecordLostCharge',
  decide(stream, charge) {
    if (stream.recall(lostKey(charge.lostPaymentId)).length > 0) return [];
    // The user may have been created after the backup, too.
    const timeZone = stream.state(profileSlice).profile?.timeZone ?? 'UTC';
    const ifStillOpen = (unit: 'day' | 'month'): Window | undefined =>
      stream.now < periodAt(charge.chargedAt, timeZone, unit).endsAt
        ? windowAt(stream.now, stream.state(spendingSlice)[unit].window, timeZone, unit)
        : undefined;
    return [{ type: 'LostChargeFound', ...charge, day: ifStillOpen('day'), month: ifStillOpen('month') }];
  },
};

/** A provider forgets its idempotency keys in time, so the retry of a lost payment could be charged again. */
export function alreadyCharged(stream: StreamView, paymentId: string, facts: RestoreFacts): Refusal | undefined {
  if (facts.voidBefore === undefined || stream.recall(lostKey(paymentId)).length === 0) return undefined;
  return new Refusal(
    'conflict',
    'payment_already_charged',
    'The provider charged this payment, and its request was then lost in a restore. Do not pay it again.',
    { paymentId },
  );
}
