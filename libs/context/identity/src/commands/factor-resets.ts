import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import type { UserCaller } from '../caller.js';
import { cancelReset, requestReset, withdrawReset } from '../domain/factor-resets.js';
import { pendingReset, type Reset } from '../domain/factors.js';
import { newId } from '../tokens.js';
import { Factors, type Proof } from './verify-factor.js';

/** The host sends this for a user who has lost their factors. */
export class RequestFactorReset extends LedgerCommand<{ userId: string }, Reset | undefined> {}

@CommandHandler(RequestFactorReset)
export class RequestFactorResetHandler implements ICommandHandler<RequestFactorReset> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userId }, caller: origin }: RequestFactorReset): Promise<Reset | undefined> {
    const { stream } = await this.users.byId(userId);
    const input = { resetId: newId('rst') };
    return this.ledger.transact({ stream, decider: requestReset, input, origin }, pendingReset);
  }
}

export class WithdrawFactorReset extends LedgerCommand<{ userId: string }> {}

@CommandHandler(WithdrawFactorReset)
export class WithdrawFactorResetHandler implements ICommandHandler<WithdrawFactorReset> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userId }, caller: origin }: WithdrawFactorReset): Promise<void> {
    const { stream } = await this.users.byId(userId);
    await this.ledger.transact({ stream, decider: withdrawReset, input: {}, origin });
  }
}

export class CancelFactorReset extends LedgerCommand<{ proof?: Proof }, void, UserCaller> {}

@CommandHandler(CancelFactorReset)
export class CancelFactorResetHandler implements ICommandHandler<CancelFactorReset> {
  constructor(
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { proof }, caller }: CancelFactorReset): Promise<void> {
    const input = { verified: await this.factors.verify(proof, caller, { action: 'cancel_reset' }) };
    const stream = userStream(caller.principal.userKey);
    await this.ledger.transact({ stream, decider: cancelReset, input, origin: caller });
  }
}
