import type { Decider, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import {
  COOLING_OFF_MS,
  enrolledFactors,
  type Factor,
  type FactorEvent,
  notEnrolled,
  pendingReset,
} from './factors.js';
import { type SessionEvent, sessionsClosed } from './sessions.js';

/** The lost device may be in other hands, so its factor and its session stop working before the cooling-off ends. */
export const requestReset: Decider<{ resetId: string }, FactorEvent | SessionEvent> = {
  name: 'RequestFactorReset',
  urgent: true,
  decide(stream, { resetId }) {
    if (pendingReset(stream)) return [];
    if (enrolledFactors(stream).length === 0)
      return new Refusal('conflict', 'nothing_to_reset', 'The user has no factor, and can enrol one right away.');
    return [
      { type: 'FactorResetRequested', resetId, effectiveAt: stream.now + COOLING_OFF_MS },
      ...sessionsClosed(stream),
    ];
  },
};

function cancelled(stream: StreamView, fault?: Refusal): FactorEvent[] | Refusal {
  const reset = pendingReset(stream);
  if (!reset) return new Refusal('conflict', 'reset_not_pending', 'No reset is cooling off.');
  return fault ?? [{ type: 'FactorResetCancelled', resetId: reset.resetId }];
}

/** The user cancels a reset by presenting a factor, which shows that it was never lost. */
export const cancelReset: Decider<{ verified?: Factor }, FactorEvent> = {
  name: 'CancelFactorReset',
  urgent: true,
  decide: (stream, { verified }) => cancelled(stream, notEnrolled(stream, verified)),
};

/** The host takes its own request back. */
export const withdrawReset: Decider<object, FactorEvent> = {
  name: 'WithdrawFactorReset',
  decide: (stream) => cancelled(stream),
};
