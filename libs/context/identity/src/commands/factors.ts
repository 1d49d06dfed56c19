import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Vault } from '#core/vault';
import type { UserCaller } from '../caller.js';
import { enrolFactor, type Enrolment, type Factor, factorsSlice, removeFactor } from '../domain/factors.js';
import { hashPin } from '../factor-secrets.js';
import { Passkeys } from '../passkeys.js';
import { newId } from '../tokens.js';
import { TotpSetups } from '../totp-setups.js';
import { Factors, type Proof } from './verify-factor.js';

export interface NewFactor extends Proof {
  readonly setup?: string;
}

export class EnrolFactor extends LedgerCommand<{ wanted: NewFactor; proof?: Proof }, Factor, UserCaller> {}

@CommandHandler(EnrolFactor)
export class EnrolFactorHandler implements ICommandHandler<EnrolFactor> {
  constructor(
    private readonly factors: Factors,
    private readonly passkeys: Passkeys,
    private readonly totpSetups: TotpSetups,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { wanted, proof }, caller }: EnrolFactor): Promise<Factor> {
    const { userKey, openedAt } = caller.principal;
    const { secret, ...parts } = await this.prepare(wanted, caller);
    const factor = { factorId: newId('fac'), type: wanted.type };
    const verified = await this.factors.verify(proof, caller, { action: 'enrol_factor', type: wanted.type });
    const input = { factor, ...parts, sessionOpenedAt: openedAt, verified };
    const stream = userStream(userKey);
    const before = await this.ledger.read(stream, storedFactorIds);
    // Store the secret first: a factor that the log knows and the vault does not would lock its user out.
    if (secret !== undefined) await this.vault.addSecret(userKey, factor.factorId, secret);
    const after = await this.ledger
      .transact({ stream, decider: enrolFactor, input, origin: caller }, storedFactorIds)
      .catch(async (error: unknown) => {
        if (error instanceof Refusal && error.kind === 'forbidden')
          await this.vault.deleteSecret(userKey, factor.factorId);
        throw error;
      });
    for (const id of before) if (!after.includes(id)) await this.vault.deleteSecret(userKey, id);
    return factor;
  }

  private async prepare(
    wanted: NewFactor,
    caller: UserCaller,
  ): Promise<Pick<Enrolment, 'step' | 'credential'> & { secret?: string }> {
    if (wanted.type === 'passkey') return { credential: await this.passkeys.register(wanted.credential, caller) };
    return wanted.type === 'pin' ? { secret: await hashPin(wanted.pin ?? '') } : this.totpSetups.finish(wanted, caller);
  }
}

export class RemoveFactor extends LedgerCommand<{ factorId: string; proof?: Proof }, void, UserCaller> {}

@CommandHandler(RemoveFactor)
export class RemoveFactorHandler implements ICommandHandler<RemoveFactor> {
  constructor(
    private readonly factors: Factors,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { factorId, proof }, caller }: RemoveFactor): Promise<void> {
    const { userKey } = caller.principal;
    const input = {
      factorId,
      verified: await this.factors.verify(proof, caller, { action: 'remove_factor', id: factorId }),
    };
    await this.ledger.transact({ stream: userStream(userKey), decider: removeFactor, input, origin: caller });
    await this.vault.deleteSecret(userKey, factorId);
  }
}

/** Includes the factors that a reset has ended, since their secrets are still in the vault. */
function storedFactorIds(stream: StreamView): string[] {
  return [...stream.state(factorsSlice).enrolled.values()].map(({ factorId }) => factorId);
}
