import { type ClockCorrected, type Decider, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '#core/time';

export const FACTOR_TYPES = ['pin', 'totp', 'passkey'] as const;
export type FactorType = (typeof FACTOR_TYPES)[number];

const FRESH_SESSION_MS = 10 * MINUTE_MS;
const ATTEMPTS_BEFORE_LOCKOUT = 5;
const FIRST_LOCKOUT_MS = 15 * MINUTE_MS;
const LONGEST_LOCKOUT_MS = DAY_MS;
const MAX_PASSKEYS = 10;
const TOTP_STEP_MS = 30 * SECOND_MS;
/** A reset waits this long, so that the real user can see the notice if someone else talked the host into it. */
export const COOLING_OFF_MS = DAY_MS;

/** An enrolled factor. In a decider's input, as `verified`, it means that the user presented it correctly. */
export interface Factor {
  readonly factorId: string;
  readonly type: FactorType;
  /** Present when a passkey was verified. */
  readonly assertion?: Assertion;
}

/** What a passkey signed, in base64url. With the public key of its enrolment, anyone can check it again. */
export interface Assertion {
  /** The JSON text whose SHA-256 is in the signed challenge. */
  readonly subject: string;
  readonly clientDataJSON: string;
  readonly authenticatorData: string;
  readonly signature: string;
}

export interface Credential {
  readonly credentialId: string;
  /** A COSE key, in base64url. */
  readonly publicKey: string;
  readonly counter: number;
  readonly transports?: readonly string[];
}

export interface Passkey extends Credential {
  readonly factorId: string;
  readonly enrolledAt: number;
  readonly usedAt: number;
}

export interface Challenge {
  readonly nonce: string;
  readonly expiresAt: number;
}

export interface PasskeyUse {
  readonly factorId: string;
  readonly challenge: Challenge;
  readonly counter: number;
}

export interface Reset {
  readonly resetId: string;
  /** Until then the factors are suspended. From then on they are gone. */
  readonly effectiveAt: number;
}

export type FactorEvent =
  | {
      readonly type: 'FactorEnrolled';
      readonly factor: Factor;
      readonly step?: number;
      readonly credential?: Credential;
    }
  | ({ readonly type: 'PasskeyUsed' } & PasskeyUse)
  | ({ readonly type: 'FactorResetRequested' } & Reset)
  | { readonly type: 'FactorResetCancelled'; readonly resetId: string }
  | { readonly type: 'FactorRemoved'; readonly factor: Factor }
  | { readonly type: 'FactorAttempted'; readonly factor: Factor; readonly lockedUntil?: number }
  | { readonly type: 'FactorVerified'; readonly factor: Factor; readonly step?: number };

interface Factors {
  /** Keyed by `slotOf`. */
  enrolled: Map<string, Factor>;
  /** The number of attempts since the last right answer. */
  attempts: number;
  lockedUntil: number;
  /** The time step of the last TOTP code accepted. */
  lastStep: number;
  /** Keyed by factor id. This map and `answered` are created only when needed, to save memory for each user. */
  passkeys?: Map<string, Passkey>;
  /** When each answered challenge expires, by its nonce. */
  answered?: Map<string, number>;
  reset?: Reset;
}

/** A new PIN or authenticator replaces the old one. Passkeys add up, since each may be on a device of its own. */
function slotOf({ type, factorId }: Factor): string {
  return type === 'passkey' ? factorId : type;
}

export const factorsSlice: Slice<Factors, FactorEvent | ClockCorrected> = {
  name: 'factors',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ enrolled: new Map(), attempts: 0, lockedUntil: 0, lastStep: 0 }),
  evolve(state, event, at) {
    switch (event.type) {
      case 'FactorEnrolled': {
        const { factor, credential } = event;
        if (state.reset) Object.assign(state, factorsSlice.initial(), { passkeys: undefined, reset: undefined });
        state.enrolled.set(slotOf(factor), factor);
        state.lastStep = event.step ?? state.lastStep;
        if (!credential) break;
        state.passkeys ??= new Map();
        state.passkeys.set(factor.factorId, { ...credential, factorId: factor.factorId, enrolledAt: at, usedAt: at });
        break;
      }
      case 'FactorRemoved':
        state.enrolled.delete(slotOf(event.factor));
        state.passkeys?.delete(event.factor.factorId);
        break;
      case 'PasskeyUsed': {
        const passkey = state.passkeys?.get(event.factorId);
        if (passkey) Object.assign(passkey, { counter: Math.max(passkey.counter, event.counter), usedAt: at });
        state.answered = new Map([...(state.answered ?? [])].filter(([, expiresAt]) => at < expiresAt));
        state.answered.set(event.challenge.nonce, event.challenge.expiresAt);
        break;
      }
      case 'FactorResetRequested':
        state.reset = { resetId: event.resetId, effectiveAt: event.effectiveAt };
        break;
      case 'FactorResetCancelled':
        state.reset = undefined;
        break;
      case 'FactorAttempted':
        state.attempts++;
        state.lockedUntil = event.lockedUntil ?? state.lockedUntil;
        break;
      case 'ClockCorrected':
        shortenWaits(state, at);
        break;
      case 'FactorVerified':
        Object.assign(state, { attempts: 0, lockedUntil: 0, lastStep: event.step ?? state.lastStep });
    }
  },
};

/** After the clock is set back, each wait is capped at its full length from the corrected time. */
function shortenWaits(state: Factors, at: number): void {
  state.lockedUntil = Math.min(state.lockedUntil, at + lockoutMs(state.attempts));
  state.lastStep = Math.min(state.lastStep, Math.floor(at / TOTP_STEP_MS));
  state.reset &&= { ...state.reset, effectiveAt: Math.min(state.reset.effectiveAt, at + COOLING_OFF_MS) };
}

function lockoutMs(attempts: number): number {
  return Math.min(FIRST_LOCKOUT_MS * 2 ** (Math.floor(attempts / ATTEMPTS_BEFORE_LOCKOUT) - 1), LONGEST_LOCKOUT_MS);
}

export function enrolledFactors(stream: StreamView): Factor[] {
  const { enrolled, reset } = stream.state(factorsSlice);
  return stream.now < (reset?.effectiveAt ?? Infinity) ? [...enrolled.values()] : [];
}

export function passkeysOf(stream: StreamView): Passkey[] {
  const { passkeys } = stream.state(factorsSlice);
  return enrolledFactors(stream).flatMap(({ factorId }) => {
    const passkey = passkeys?.get(factorId);
    return passkey ? [{ ...passkey }] : [];
  });
}

/** The reset that is still cooling off, if there is one. */
export function pendingReset(stream: StreamView): Reset | undefined {
  const { reset } = stream.state(factorsSlice);
  return reset && stream.now < reset.effectiveAt ? reset : undefined;
}

export function suspension(stream: StreamView): Refusal | undefined {
  const reset = pendingReset(stream);
  if (!reset) return undefined;
  const effectiveAt = toIso(reset.effectiveAt);
  const message = `The user's factors are being reset. They can enrol a new one from ${effectiveAt}.`;
  return new Refusal('forbidden', 'factor_reset_pending', message, { effectiveAt });
}

/** Refuses a step that needs a factor, unless `verified` is enrolled and no reset is pending. */
export function lackOfFactor(stream: StreamView, verified: Factor | undefined): Refusal | undefined {
  return suspension(stream) ?? notEnrolled(stream, verified);
}

export function notEnrolled(stream: StreamView, verified: Pick<Factor, 'factorId'> | undefined): Refusal | undefined {
  const factors = enrolledFactors(stream);
  if (factors.some(({ factorId }) => factorId === verified?.factorId)) return undefined;
  const advice = factors.length === 0 ? 'Enrol one first.' : 'Send it as `factor`.';
  return new Refusal(
    'forbidden',
    'factor_required',
    `This needs the user's passkey, PIN or authenticator code. ${advice}`,
    {
      enrolled: [...new Set(factors.map(({ type }) => type))],
    },
  );
}

export function attemptsLeft(stream: StreamView): number {
  return (
    (ATTEMPTS_BEFORE_LOCKOUT - (stream.state(factorsSlice).attempts % ATTEMPTS_BEFORE_LOCKOUT)) %
    ATTEMPTS_BEFORE_LOCKOUT
  );
}

/** An attempt is recorded before the answer is checked, so that neither a race nor a crash gives a free guess. */
export const attemptFactor: Decider<{ type: FactorType }, FactorEvent> = {
  name: 'AttemptFactor',
  decide(stream, { type }) {
    const { attempts, lockedUntil } = stream.state(factorsSlice);
    const factor = enrolledFactors(stream).find((candidate) => candidate.type === type);
    if (!factor) return new Refusal('forbidden', 'factor_not_enrolled', `The user has no ${type} enrolled.`);
    if (stream.now < lockedUntil) {
      const retryAfterSeconds = Math.ceil((lockedUntil - stream.now) / SECOND_MS);
      return new Refusal('too_many', 'factor_locked', 'Too many wrong attempts. Try again later.', {
        retryAfterSeconds,
      });
    }
    const locks = (attempts + 1) % ATTEMPTS_BEFORE_LOCKOUT === 0;
    return [{ type: 'FactorAttempted', factor, lockedUntil: locks ? stream.now + lockoutMs(attempts + 1) : undefined }];
  },
};

export const acceptFactor: Decider<{ factor: Factor; step?: number }, FactorEvent> = {
  name: 'AcceptFactor',
  decide(stream, { factor, step }) {
    if (step !== undefined && step <= stream.state(factorsSlice).lastStep) {
      return new Refusal('forbidden', 'factor_code_used', 'That code has been used. Wait for the next one.');
    }
    return notEnrolled(stream, factor) ?? [{ type: 'FactorVerified', factor, step }];
  },
};

export interface Enrolment {
  readonly factor: Factor;
  readonly step?: number;
  readonly credential?: Credential;
  readonly sessionOpenedAt: number;
  readonly verified?: Factor;
}

export const enrolFactor: Decider<Enrolment, FactorEvent> = {
  name: 'EnrolFactor',
  decide(stream, { factor, step, credential, sessionOpenedAt, verified }) {
    const passkeys = passkeysOf(stream);
    if (passkeys.some(({ credentialId }) => credentialId === credential?.credentialId))
      return new Refusal('conflict', 'passkey_exists', 'That passkey is enrolled already.');
    if (credential && passkeys.length >= MAX_PASSKEYS)
      return new Refusal('conflict', 'too_many_passkeys', `A user has at most ${MAX_PASSKEYS} passkeys.`);
    const enrolled: FactorEvent[] = [{ type: 'FactorEnrolled', factor, step, credential }];
    if (enrolledFactors(stream).length > 0) return lackOfFactor(stream, verified) ?? enrolled;
    return staleness(stream, sessionOpenedAt) ?? enrolled;
  },
};

function staleness(stream: StreamView, sessionOpenedAt: number): Refusal | undefined {
  if (stream.now - sessionOpenedAt <= FRESH_SESSION_MS) return undefined;
  return new Refusal('forbidden', 'fresh_session_required', 'Sign in again to enrol a first factor.');
}

/** Runs before a setup begins, so that the user's device is not left with a passkey or secret that we then refuse. */
export function checkCanEnrol(stream: StreamView, sessionOpenedAt: number): void {
  const fault = enrolledFactors(stream).length > 0 ? suspension(stream) : staleness(stream, sessionOpenedAt);
  if (fault) throw fault;
}

export const removeFactor: Decider<{ factorId: string; verified?: Factor }, FactorEvent> = {
  name: 'RemoveFactor',
  decide(stream, { factorId, verified }) {
    const factor = enrolledFactors(stream).find((candidate) => candidate.factorId === factorId);
    if (!factor) return notFound('factor');
    return lackOfFactor(stream, verified) ?? [{ type: 'FactorRemoved', factor }];
  },
};

export function wrongAnswer(type: FactorType, details: { attemptsLeft?: number }): Refusal {
  return new Refusal('forbidden', 'factor_invalid', `The ${type === 'pin' ? 'PIN' : 'code'} is wrong.`, details);
}
