import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import { Vault } from '#core/vault';
import type { UserCaller } from '../caller.js';
import {
  acceptFactor,
  attemptFactor,
  attemptsLeft,
  enrolledFactors,
  type Factor,
  type FactorType,
  wrongAnswer,
} from '../domain/factors.js';
import { usePasskey } from '../domain/passkeys.js';
import type { Subject } from '../domain/subject.js';
import { isRightPin, totpStep } from '../factor-secrets.js';
import { type PasskeyAnswer, Passkeys } from '../passkeys.js';

const MAX_WAITING_CHECKS = 100;

/** What the user typed, or their device signed. A PIN or code never reaches a decider or the log. */
export interface Proof {
  readonly type: FactorType;
  readonly pin?: string;
  readonly code?: string;
  readonly credential?: PasskeyAnswer;
}

/** Verifies a factor as a step of another command, and records the attempt. */
@Injectable()
export class Factors {
  /** One check at a time for each user, so that several right answers at once do not count as a run of wrong ones. */
  private readonly checks = new Map<string, LimitFunction>();

  constructor(
    private readonly ledger: Ledger,
    private readonly vault: Vault,
    private readonly passkeys: Passkeys,
    private readonly clock: Clock,
  ) {}

  /**
   * The verdict for a command to record: undefined without a proof, and a refusal if the proof is wrong. A passkey must
   * have signed for this very `subject`.
   */
  async verify(proof: Proof | undefined, caller: UserCaller, subject: Subject): Promise<Factor | undefined> {
    if (!proof) return undefined;
    const { userKey, id } = caller.principal;
    if (proof.type === 'passkey') {
      const { use, assertion } = await this.passkeys.check(proof.credential, userKey, subject, id);
      await this.ledger.transact({ stream: userStream(userKey), decider: usePasskey, input: use, origin: caller });
      return { factorId: use.factorId, type: 'passkey', assertion };
    }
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
}
