import type { Decider } from '#core/ledger';
import { type ErasureFacts, type ErasureRules, erasureStatus } from '#oversight/erasure';

export interface Dormancy extends ErasureFacts {
  /** The stream as it was when it was found to hold nothing since `silentSince`. */
  readonly nextRevision: number;
  readonly silentSince: number;
}

/** Erases a user all of whose records have outlived their period. Unlike a request, it leaves no trace if it must wait. */
export function expiryUnder(rules: ErasureRules): Decider<Dormancy> {
  return {
    name: 'ExpireUser',
    decide(stream, dormancy) {
      const isUntouched = stream.nextRevision === dormancy.nextRevision && erasureStatus(stream) === 'none';
      return isUntouched && rules.obstacles(stream, dormancy).length === 0
        ? rules.request.decide(stream, dormancy)
        : [];
    },
  };
}
