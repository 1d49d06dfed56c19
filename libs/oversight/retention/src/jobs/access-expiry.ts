import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { type ConsentTables, ExpireAccessRecords } from '#access/consent';
import { erasureOf, ServiceState } from '#context/directory';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, systemOrigin, userStream } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Clock, HOUR_MS } from '#core/time';
import { userKeysOf } from '#oversight/trail';
import { RetentionPeriods } from '../retention-periods.js';

/** Takes access records out of use once their period has ended. */
@Injectable()
export class AccessExpiry implements Job {
  readonly name = 'access-expiry';
  readonly everyMs = 6 * HOUR_MS;
  readonly callsProvider = false;
  readonly isIrreversible = true;

  constructor(
    private readonly periods: RetentionPeriods,
    private readonly serviceState: ServiceState,
    private readonly models: ReadModels,
    private readonly commands: CommandBus,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    const before = this.periods.accessesExpireBefore(now);
    if (before === undefined) return;
    const users = this.models.db.tables<ConsentTables>().selectFrom('accesses').select('user_key').distinct();
    for await (const userKey of userKeysOf(users.where('at', '<', before)))
      if (!(await this.isHeld(userKey))) yield userKey;
  }

  async run(userKey: string): Promise<JobResult> {
    const before = this.periods.accessesExpireBefore(this.clock.now());
    // A restore may have lost a legal hold, and no operator has looked yet.
    if (before === undefined || this.serviceState.lastKnown.unchecked !== undefined) return 'done';
    await this.commands.execute(new ExpireAccessRecords({ userKey, before }, systemOrigin(this.name)));
    return 'done';
  }

  private isHeld(userKey: string): Promise<boolean> {
    return this.ledger.read(userStream(userKey), (stream) => Boolean(erasureOf(stream).holds?.length));
  }
}
