import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type RawBuilder, sql } from 'kysely';
import { consentProjection, expireAccessRecords } from '#access/consent';
import { Operations } from '#context/directory';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, ReadModels, systemOrigin, USER_STREAMS, userKeyOfStream, userStream } from '#core/ledger';
import { ORGANISATION_KEY } from '#context/tasks';
import { Clock, DAY_MS } from '#core/time';
import { ErasureRules, erasureStatus } from '#oversight/erasure';
import { trailProjection } from '#oversight/trail';
import { type Dormancy, expiryUnder } from '../domain/expiry.js';
import { RetentionPeriods } from '../retention-periods.js';

const DUE_PAGE = 500;

/** Whether the stream's user has done nothing since then, has no access record left, and is not being erased anyway. */
function isSpent(stream: RawBuilder<string>, since: number): RawBuilder<boolean> {
  const userKey = sql`substr(${stream}, ${sql.lit(USER_STREAMS.length + 1)})`;
  return sql`
    not exists (
      select 1 from trail where trail.stream = ${stream} and at >= ${since} and command <> ${expireAccessRecords.name})
    and not exists (select 1 from accesses where user_key = ${userKey})
    and not exists (select 1 from erasures where user_key = ${userKey})`;
}

/**
 * One key seals all of a user's records, so they can only expire together: once the last has outlived its period, the
 * user is erased. The erasure job then destroys the key.
 */
@Injectable()
export class PaymentExpiry implements Job {
  readonly name = 'payment-expiry';
  readonly everyMs = DAY_MS;
  readonly callsProvider = false;
  readonly isIrreversible = true;

  constructor(
    private readonly periods: RetentionPeriods,
    private readonly rules: ErasureRules,
    private readonly operations: Operations,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    const since = this.periods.paymentsExpireBefore(now);
    if (since === undefined) return;
    for (let after: string | undefined = USER_STREAMS; after !== undefined;) {
      await setImmediate();
      const page = await this.streamsAfter(after, since);
      for (const { stream, spent } of page) {
        const userKey = userKeyOfStream(stream);
        if (spent && stream.startsWith(USER_STREAMS) && (await this.dormancyOf(userKey, since))) yield userKey;
      }
      after = page[DUE_PAGE - 1]?.stream;
    }
  }

  async run(userKey: string): Promise<JobResult> {
    const since = this.periods.paymentsExpireBefore(this.clock.now());
    const input = since === undefined ? undefined : await this.dormancyOf(userKey, since);
    const command = { stream: userStream(userKey), decider: expiryUnder(this.rules), origin: systemOrigin(this.name) };
    if (input) await this.ledger.transact({ ...command, input });
    return 'done';
  }

  /** It hops from one stream's first entry in the index to the next one's, and reads none between. */
  private async streamsAfter(after: string, since: number): Promise<{ stream: string; spent: number }[]> {
    const { rows } = await sql<{ stream: string; spent: number }>`
      with recursive streams (name, place) as (
        select min(stream), 1 from trail where stream > ${after}
        union all
        select (select min(stream) from trail where stream > name), place + 1
        from streams where name is not null and place < ${sql.lit(DUE_PAGE)}
      )
      select name as stream, case when ${isSpent(sql`name`, since)} then 1 else 0 end as spent
      from streams where name is not null order by place`.execute(this.models.db.tables());
    return rows;
  }

  /** The read models are asked only once they hold the revision that the decision will insist on. */
  private async dormancyOf(userKey: string, silentSince: number): Promise<Dormancy | undefined> {
    if (userKey === ORGANISATION_KEY) return undefined;
    const stream = userStream(userKey);
    const facts = { restoreUnchecked: this.operations.lastKnown.unchecked !== undefined };
    const nextRevision = await this.ledger.read(stream, (view) =>
      erasureStatus(view) === 'none' && this.rules.obstacles(view, facts).length === 0 ? view.nextRevision : 0,
    );
    if (nextRevision === 0) return undefined;
    await this.models.fresh(consentProjection);
    const db = await this.models.fresh(trailProjection);
    // A rebuild that began just now would have emptied the tables, which must not pass for silence.
    const { rows } = await sql`
      select 1 where ${isSpent(sql`cast(${stream} as text)`, silentSince)} and not exists (
        select 1 from checkpoints
        where name in (${trailProjection.name}, ${consentProjection.name}) and position < rebuild_until
      )`.execute(db.tables());
    return rows.length > 0 ? { ...facts, nextRevision, silentSince } : undefined;
  }
}
