import { isVoid, type RestoreFacts } from '#context/directory';
import type { Decider, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import {
  type Assertion,
  type FactorEvent,
  factorsSlice,
  notEnrolled,
  passkeysOf,
  type PasskeyUse,
  suspension,
} from './factors.js';
import { type NewSession, type SessionEvent, sessionOpened } from './sessions.js';

/** How many unexpired challenges one user may have answered. The state remembers each, to refuse a replay. */
const MAX_ANSWERED = 200;

export function challengeExpired(): Refusal {
  return new Refusal('forbidden', 'passkey_challenge_expired', 'The challenge has expired. Ask for a new one.');
}

function faultOfUse(stream: StreamView, use: PasskeyUse): Refusal | undefined {
  // Expiry goes by the stream's clock, because that clock also decides when a used nonce is forgotten.
  if (use.challenge.expiresAt <= stream.now) return challengeExpired();
  const answered = [...(stream.state(factorsSlice).answered ?? [])].filter(([, expiresAt]) => stream.now < expiresAt);
  if (answered.some(([nonce]) => nonce === use.challenge.nonce))
    return new Refusal('forbidden', 'passkey_challenge_used', 'The challenge has been answered. Ask for a new one.');
  if (answered.length >= MAX_ANSWERED)
    return new Refusal('too_many', 'too_many_attempts', 'Too many uses of a passkey.', { retryAfterSeconds: 60 });
  return notEnrolled(stream, use);
}

/** A signature cannot be guessed, so passkeys neither count towards the lockout nor lift it. */
export const usePasskey: Decider<PasskeyUse, FactorEvent> = {
  name: 'UsePasskey',
  decide: (stream, use) => faultOfUse(stream, use) ?? [{ type: 'PasskeyUsed', ...use }],
};

interface PasskeySignIn {
  readonly use: PasskeyUse;
  /** The decider does not read this. It is in the input so that the log keeps the evidence. */
  readonly assertion: Assertion;
  readonly session: NewSession;
  readonly facts: RestoreFacts;
}

export const signInWithPasskey: Decider<PasskeySignIn, FactorEvent | SessionEvent> = {
  name: 'SignInWithPasskey',
  urgent: true,
  worksRegardless: () => true,
  decide(stream, { use, session, facts }) {
    const fault = suspension(stream) ?? faultOfUse(stream, use);
    if (fault) return fault;
    // A restore may have lost the passkey's removal, so the passkey must first be used behind the host's login.
    if (passkeysOf(stream).some(({ factorId, usedAt }) => factorId === use.factorId && isVoid(usedAt, facts)))
      return new Refusal('forbidden', 'passkey_void', 'The service was restored. Sign in through your app this time.');
    return [{ type: 'PasskeyUsed', ...use }, sessionOpened(stream, session)];
  },
};
