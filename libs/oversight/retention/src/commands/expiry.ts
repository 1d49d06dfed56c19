import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import { Clock } from '#core/time';
import { ErasureRules } from '#oversight/erasure';
import { expiryUnder } from '../domain/expiry.js';
import { DormantUsers } from '../queries/dormant-users.js';
import { RetentionPeriods } from '../retention-periods.js';

/** Erases the user if every record of theirs has outlived its period. The erasure job then destroys the key. */
export class ExpireUser extends LedgerCommand<{ userKey: string }> {}

@CommandHandler(ExpireUser)
export class ExpireUserHandler implements ICommandHandler<ExpireUser> {
  constructor(
    private readonly periods: RetentionPeriods,
    private readonly dormant: DormantUsers,
    private readonly rules: ErasureRules,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { userKey }, caller: origin }: ExpireUser): Promise<void> {
    const since = this.periods.paymentsExpireBefore(this.clock.now());
    const input = since === undefined ? undefined : await this.dormant.dormancyOf(userKey, since);
    if (input)
      await this.ledger.transact({ stream: userStream(userKey), decider: expiryUnder(this.rules), input, origin });
  }
}
