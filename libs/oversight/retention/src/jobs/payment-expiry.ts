import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { Job, JobResult } from '#core/jobs';
import { systemOrigin } from '#core/ledger';
import { DAY_MS } from '#core/time';
import { ExpireUser } from '../commands/expiry.js';
import { DormantUsers } from '../queries/dormant-users.js';
import { RetentionPeriods } from '../retention-periods.js';

/** One key seals all of a user's records, so they can only expire together, by erasing the user. */
@Injectable()
export class PaymentExpiry implements Job {
  readonly name = 'payment-expiry';
  readonly everyMs = DAY_MS;
  readonly callsProvider = false;
  readonly isIrreversible = true;

  constructor(
    private readonly periods: RetentionPeriods,
    private readonly dormant: DormantUsers,
    private readonly commands: CommandBus,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    const since = this.periods.paymentsExpireBefore(now);
    if (since !== undefined) yield* this.dormant.silentSince(since);
  }

  async run(userKey: string): Promise<JobResult> {
    await this.commands.execute(new ExpireUser({ userKey }, systemOrigin(this.name)));
    return 'done';
  }
}
