import { Injectable } from '@nestjs/common';
import { Users } from '#context/directory';
import { Ledger, type Origin, userStream } from '#core/ledger';
import type { UserCaller } from './caller.js';
import { cancelReset, requestReset, withdrawReset } from './domain/factor-resets.js';
import { pendingReset, type Reset } from './domain/factors.js';
import { Factors, type Proof } from './factors.js';
import { newId } from './tokens.js';

/** For a user who has lost their factors. */
@Injectable()
export class FactorResets {
  constructor(
    private readonly users: Users,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async request(userId: string, origin: Origin): Promise<Reset | undefined> {
    const { stream } = await this.users.byId(userId);
    return this.ledger.transact(
      { stream, decider: requestReset, input: { resetId: newId('rst') }, origin },
      pendingReset,
    );
  }

  async withdraw(userId: string, origin: Origin): Promise<void> {
    const { stream } = await this.users.byId(userId);
    await this.ledger.transact({ stream, decider: withdrawReset, input: {}, origin });
  }

  pending({ principal }: UserCaller): Promise<Reset | undefined> {
    return this.ledger.read(userStream(principal.userKey), pendingReset);
  }

  async cancel(proof: Proof | undefined, caller: UserCaller): Promise<void> {
    const input = { verified: await this.factors.verify(proof, caller, { action: 'cancel_reset' }) };
    const stream = userStream(caller.principal.userKey);
    await this.ledger.transact({ stream, decider: cancelReset, input, origin: caller });
  }
}
