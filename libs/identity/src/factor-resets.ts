import { Injectable } from '@nestjs/common';
import { Users } from '#directory';
import { Ledger, type Origin, userStream } from '#ledger';
import type { UserCaller } from './caller.js';
import { cancelReset, requestReset, withdrawReset } from './domain/factor-resets.js';
import { pendingReset } from './domain/factors.js';
import { Factors, type Proof } from './factors.js';

/** For a user who has lost their factors. A number that these return is when the reset takes effect. */
@Injectable()
export class FactorResets {
  constructor(
    private readonly users: Users,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async request(userId: string, origin: Origin): Promise<number | undefined> {
    const { stream } = await this.users.byId(userId);
    return this.ledger.transact({ stream, decider: requestReset, input: {}, origin }, pendingReset);
  }

  async withdraw(userId: string, origin: Origin): Promise<void> {
    const { stream } = await this.users.byId(userId);
    await this.ledger.transact({ stream, decider: withdrawReset, input: {}, origin });
  }

  pending({ principal }: UserCaller): Promise<number | undefined> {
    return this.ledger.read(userStream(principal.userKey), pendingReset);
  }

  async cancel(proof: Proof | undefined, caller: UserCaller): Promise<void> {
    const input = { verified: await this.factors.verify(proof, caller, { action: 'cancel_reset' }) };
    const stream = userStream(caller.principal.userKey);
    await this.ledger.transact({ stream, decider: cancelReset, input, origin: caller });
  }
}
