import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Users } from '#context/directory';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, MINUTE_MS } from '#core/time';
import { Vault } from '#core/vault';
import type { UserCaller } from './caller.js';
import {
  acceptFactor,
  attemptFactor,
  attemptsLeft,
  checkCanEnrol,
  enrolFactor,
  enrolledFactors,
  type Enrolment,
  type Factor,
  factorsSlice,
  type FactorType,
  type Passkey,
  passkeysOf,
  removeFactor,
} from './domain/factors.js';
import type { Subject } from './domain/subject.js';
import { hashPin, isRightPin, newTotp, totpStep } from './factor-secrets.js';
import { type PasskeyAnswer, Passkeys } from './passkeys.js';
import { newId } from './tokens.js';

const MAX_WAITING_CHECKS = 100;
const TOTP_SETUP_MS = 15 * MINUTE_MS;

/** What the user typed, or their device signed. It goes no further than this class. */
export interface Proof {
  readonly type: FactorType;
  readonly pin?: string;
  readonly code?: string;
  readonly credential?: PasskeyAnswer;
}

export interface TotpSetup {
  readonly secret: string;
  readonly uri: string;
  /** Hand it back with a first code to enrol. Until then nothing is stored. */
  readonly setup: string;
}

export interface NewFactor extends Proof {
  readonly setup?: string;
}

@Injectable()
export class Factors {
  /** One check at a time for each user, so that several right answers at once do not count as a run of wrong ones. */
  private readonly checks = new Map<string, LimitFunction>();

  constructor(
    private readonly ledger: Ledger,
    private readonly vault: Vault,
    private readonly users: Users,
    private readonly passkeys: Passkeys,
    private readonly clock: Clock,
  ) {}

  list({ principal }: UserCaller): Promise<(Factor & Partial<Passkey>)[]> {
    return this.ledger.read(userStream(principal.userKey), (stream) => {
      const passkeys = passkeysOf(stream);
      return enrolledFactors(stream).map((factor) => ({
        ...passkeys.find(({ factorId }) => factorId === factor.factorId),
        ...factor,
      }));
    });
  }

  /**
   * The verdict for a command to record: undefined without a proof, and a refusal if the proof is wrong. A passkey must
   * have signed for this very `subject`.
   */
  async verify(proof: Proof | undefined, caller: UserCaller, subject: Subject): Promise<Factor | undefined> {
    if (!proof) return undefined;
    if (proof.type === 'passkey') return this.passkeys.verify(proof.credential, subject, caller);
    const { userKey } = caller.principal;
    const inTurn = this.checks.get(userKey) ?? pLimit(1);
    if (inTurn.pendingCount >= MAX_WAITING_CHECKS) {
      throw new Refusal('too_many', 'too_many_attempts', 'Too many attempts at once.', { retryAfterSeconds: 1 });
    }
    this.checks.set(userKey, inTurn);
    return inTurn(async () => {
      try {
        return await this.check(proof, caller);
      } finally {
        if (inTurn.pendingCount === 0) this.checks.delete(userKey);
      }
    });
  }

  async beginTotp({ principal }: UserCaller): Promise<TotpSetup> {
    const { userId, key } = await this.users.byKey(principal.userKey);
    await this.ledger.read(userStream(principal.userKey), (stream) => checkCanEnrol(stream, principal.openedAt));
    const { secret, uri } = newTotp(userId);
    return {
      secret,
      uri,
      setup: key.seal(`${secret} ${this.clock.now() + TOTP_SETUP_MS}`, `totp setup ${principal.id}`),
    };
  }

  async enrol(wanted: NewFactor, proof: Proof | undefined, caller: UserCaller): Promise<Factor> {
    const { userKey, openedAt } = caller.principal;
    const { secret, ...parts } = await this.prepare(wanted, caller);
    const factor = { factorId: newId('fac'), type: wanted.type };
    const verified = await this.verify(proof, caller, { action: 'enrol_factor', type: wanted.type });
    const input = { factor, ...parts, sessionOpenedAt: openedAt, verified };
    const stream = userStream(userKey);
    const before = await this.ledger.read(stream, heldIds);
    // The secret first: a factor that the log knows and the vault does not would lock its user out.
    if (secret !== undefined) await this.vault.addSecret(userKey, factor.factorId, secret);
    const after = await this.ledger
      .transact({ stream, decider: enrolFactor, input, origin: caller }, heldIds)
      .catch(async (error: unknown) => {
        if (error instanceof Refusal && error.kind === 'forbidden')
          await this.vault.deleteSecret(userKey, factor.factorId);
        throw error;
      });
    for (const id of before) if (!after.includes(id)) await this.vault.deleteSecret(userKey, id);
    return factor;
  }

  async remove(factorId: string, proof: Proof | undefined, caller: UserCaller): Promise<void> {
    const { userKey } = caller.principal;
    const input = { factorId, verified: await this.verify(proof, caller, { action: 'remove_factor', id: factorId }) };
    await this.ledger.transact({ stream: userStream(userKey), decider: removeFactor, input, origin: caller });
    await this.vault.deleteSecret(userKey, factorId);
  }

  private async prepare(
    wanted: NewFactor,
    caller: UserCaller,
  ): Promise<Pick<Enrolment, 'step' | 'credential'> & { secret?: string }> {
    if (wanted.type === 'passkey') return { credential: await this.passkeys.register(wanted.credential, caller) };
    return wanted.type === 'pin' ? { secret: await hashPin(wanted.pin ?? '') } : this.finishTotp(wanted, caller);
  }

  private async check({ type, pin = '', code = '' }: Proof, caller: UserCaller): Promise<Factor> {
    const { userKey } = caller.principal;
    const stream = userStream(userKey);
    const counted = (view: StreamView): { factor?: Factor; left: number } => ({
      factor: enrolledFactors(view).find((candidate) => candidate.type === type),
      left: attemptsLeft(view),
    });
    const { factor, left } = await this.ledger.transact(
      { stream, decider: attemptFactor, input: { type }, origin: caller },
      counted,
    );
    const secret = factor && (await this.vault.secret(userKey, factor.factorId));
    const step = secret !== undefined && type === 'totp' ? totpStep(code, secret, this.clock.now()) : undefined;
    const right = secret !== undefined && (type === 'pin' ? await isRightPin(pin, secret) : step !== undefined);
    if (!factor || !right) throw wrongAnswer(type, { attemptsLeft: left });
    await this.ledger.transact({ stream, decider: acceptFactor, input: { factor, step }, origin: caller });
    return factor;
  }

  private async finishTotp(
    { setup = '', code = '' }: NewFactor,
    { principal }: UserCaller,
  ): Promise<{ secret: string; step?: number }> {
    const { key } = await this.users.byKey(principal.userKey);
    const [secret = '', expiresAt = '0'] = key.tryOpen(setup, `totp setup ${principal.id}`)?.split(' ') ?? [];
    if (Number(expiresAt) <= this.clock.now()) {
      throw new Refusal(
        'invalid',
        'totp_setup_invalid',
        '`setup` has expired, or is not one that this session was given.',
      );
    }
    const step = totpStep(code, secret, this.clock.now());
    if (step === undefined) throw wrongAnswer('totp', {});
    return { secret, step };
  }
}

/** Those that a reset has ended included, since their secrets are still in the vault. */
function heldIds(stream: StreamView): string[] {
  return [...stream.state(factorsSlice).enrolled.values()].map(({ factorId }) => factorId);
}

function wrongAnswer(type: FactorType, details: { attemptsLeft?: number }): Refusal {
  return new Refusal('forbidden', 'factor_invalid', `The ${type === 'pin' ? 'PIN' : 'code'} is wrong.`, details);
}
