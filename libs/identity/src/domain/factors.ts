import { type Decider, type Slice, type StreamView, USER_STREAMS } from '#ledger';
import { notFound, Refusal } from '#refusal';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '#time';

export const FACTOR_TYPES = ['pin', 'totp'] as const;
export type FactorType = (typeof FACTOR_TYPES)[number];

const FRESH_SESSION_MS = 10 * MINUTE_MS;
const ATTEMPTS_BEFORE_LOCKOUT = 5;
const FIRST_LOCKOUT_MS = 15 * MINUTE_MS;
const LONGEST_LOCKOUT_MS = DAY_MS;

/** Also the verdict that a command records: this factor was presented, and was right. */
export interface Factor {
  readonly factorId: string;
  readonly type: FactorType;
}

export type FactorEvent =
  | { readonly type: 'FactorEnrolled'; readonly factor: Factor; readonly step?: number }
  | { readonly type: 'FactorRemoved'; readonly factor: Factor }
  | { readonly type: 'FactorAttempted'; readonly factor: Factor; readonly lockedUntil?: number }
  | { readonly type: 'FactorVerified'; readonly factor: Factor; readonly step?: number };

interface Factors {
  /** A user has at most one of each type. Enrolling another replaces it. */
  enrolled: Map<FactorType, Factor>;
  /** Since the last right answer. */
  attempts: number;
  lockedUntil: number;
  /** The time step of the last TOTP code accepted. */
  lastStep: number;
}

export const factorsSlice: Slice<Factors, FactorEvent> = {
  name: 'factors',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ enrolled: new Map(), attempts: 0, lockedUntil: 0, lastStep: 0 }),
  evolve(state, event) {
    switch (event.type) {
      case 'FactorEnrolled':
        state.enrolled.set(event.factor.type, event.factor);
        state.lastStep = event.step ?? state.lastStep;
        break;
      case 'FactorRemoved':
        state.enrolled.delete(event.factor.type);
        break;
      case 'FactorAttempted':
        state.attempts++;
        state.lockedUntil = event.lockedUntil ?? state.lockedUntil;
        break;
      case 'FactorVerified':
        Object.assign(state, { attempts: 0, lockedUntil: 0, lastStep: event.step ?? state.lastStep });
    }
  },
};

export function enrolledFactors(stream: StreamView): Factor[] {
  return [...stream.state(factorsSlice).enrolled.values()];
}

/** Why the verdict does not authorise a strong step, if it does not. */
export function lackOfFactor(stream: StreamView, verified: Factor | undefined): Refusal | undefined {
  const factors = enrolledFactors(stream);
  if (factors.some(({ factorId }) => factorId === verified?.factorId)) return undefined;
  const advice = factors.length === 0 ? 'Enrol one first.' : 'Send it as `factor`.';
  return new Refusal('forbidden', 'factor_required', `This needs the user's PIN or authenticator code. ${advice}`, {
    enrolled: factors.map(({ type }) => type),
  });
}

export function attemptsLeft(stream: StreamView): number {
  return (
    (ATTEMPTS_BEFORE_LOCKOUT - (stream.state(factorsSlice).attempts % ATTEMPTS_BEFORE_LOCKOUT)) %
    ATTEMPTS_BEFORE_LOCKOUT
  );
}

/** Comes before the check, so that neither racing guesses nor a crash can win a free one. */
export const attemptFactor: Decider<{ type: FactorType }, FactorEvent> = {
  name: 'AttemptFactor',
  decide(stream, { type }) {
    const { enrolled, attempts, lockedUntil } = stream.state(factorsSlice);
    const factor = enrolled.get(type);
    if (!factor) return new Refusal('forbidden', 'factor_not_enrolled', `The user has no ${type} enrolled.`);
    if (stream.now < lockedUntil) {
      const retryAfterSeconds = Math.ceil((lockedUntil - stream.now) / SECOND_MS);
      return new Refusal('too_many', 'factor_locked', 'Too many wrong attempts. Try again later.', {
        retryAfterSeconds,
      });
    }
    const lockouts = (attempts + 1) / ATTEMPTS_BEFORE_LOCKOUT;
    const lockMs = Math.min(FIRST_LOCKOUT_MS * 2 ** (lockouts - 1), LONGEST_LOCKOUT_MS);
    return [
      { type: 'FactorAttempted', factor, lockedUntil: Number.isInteger(lockouts) ? stream.now + lockMs : undefined },
    ];
  },
};

export const acceptFactor: Decider<{ factor: Factor; step?: number }, FactorEvent> = {
  name: 'AcceptFactor',
  decide(stream, { factor, step }) {
    if (step !== undefined && step <= stream.state(factorsSlice).lastStep) {
      return new Refusal('forbidden', 'factor_code_used', 'That code has been used. Wait for the next one.');
    }
    return lackOfFactor(stream, factor) ?? [{ type: 'FactorVerified', factor, step }];
  },
};

export interface Enrolment {
  readonly factor: Factor;
  readonly step?: number;
  readonly sessionOpenedAt: number;
  readonly verified?: Factor;
}

export const enrolFactor: Decider<Enrolment, FactorEvent> = {
  name: 'EnrolFactor',
  decide(stream, { factor, step, sessionOpenedAt, verified }) {
    const enrolled: FactorEvent[] = [{ type: 'FactorEnrolled', factor, step }];
    if (enrolledFactors(stream).length > 0) return lackOfFactor(stream, verified) ?? enrolled;
    if (stream.now - sessionOpenedAt <= FRESH_SESSION_MS) return enrolled;
    return new Refusal('forbidden', 'fresh_session_required', 'Sign in again to enrol a first factor.');
  },
};

export const removeFactor: Decider<{ factorId: string; verified?: Factor }, FactorEvent> = {
  name: 'RemoveFactor',
  decide(stream, { factorId, verified }) {
    const factor = enrolledFactors(stream).find((candidate) => candidate.factorId === factorId);
    if (!factor) return notFound('factor');
    return lackOfFactor(stream, verified) ?? [{ type: 'FactorRemoved', factor }];
  },
};
