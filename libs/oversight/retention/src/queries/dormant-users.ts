import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type RawBuilder, sql } from 'kysely';
import { consentProjection, expireAccessRecords } from '#access/consent';
import { ServiceState } from '#context/directory';
import { Ledger, USER_STREAMS, userKeyOfStream, userStream } from '#core/ledger';
import { ORGANISATION_KEY } from '#context/tasks';
import { ReadModels } from '#core/projections';
import { ErasureRules, erasureStatus } from '#oversight/erasure';
import { trailProjection } from '#oversight/trail';
import type { Dormancy } from '../domain/expiry.js';

const PAGE_STREAMS = 500;

/** Whether the stream's user has done nothing since then, has no access record left, and is not being erased anyway. */
function isDormant(stream: RawBuilder<string>, since: number): RawBuilder<boolean> {
  const userKey = sql`substr(${stream}, ${sql.lit(USER_STREAMS.length + 1)})`;
  return sql`
    not exists (
      select 1 from trail where trail.stream = ${stream} and at >= ${since} and command <> ${expireAccessRecords.name})
    and not exists (select 1 from accesses where user_key = ${userKey})
    and not exists (select 1 from erasures where user_key = ${userKey})`;
}

/** Finds the users whose every record has outlived its retention period. */
@Injectable()
export class DormantUsers {
  constructor(
    private readonly rules: ErasureRules,
    private readonly serviceState: ServiceState,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  async *silentSince(since: number): AsyncGenerator<string> {
    for (let after: string | undefined = USER_STREAMS; after !== undefined;) {
      await setImmediate();
      const page = await this.streamsAfter(after, since);
      for (const { stream, dormant } of page) {
        const userKey = userKeyOfStream(stream);
        if (dormant && stream.startsWith(USER_STREAMS) && (await this.dormancyOf(userKey, since))) yield userKey;
      }
      after = page[PAGE_STREAMS - 1]?.stream;
    }
  }

  /** The query jumps from each stream's first index entry to the next stream's, so it does not scan the trail. */
  private async streamsAfter(after: string, since: number): Promise<{ stream: string; dormant: number }[]> {
    const { rows } = await sql<{ stream: string; dormant: number }>`
      with recursive streams (name, place) as (
        select min(stream), 1 from trail where stream > ${after}
        union all
        select (select min(stream) from trail where stream > name), place + 1
        from streams where name is not null and place < ${sql.lit(PAGE_STREAMS)}
      )
      select name as stream, case when ${isDormant(sql`name`, since)} then 1 else 0 end as dormant
      from streams where name is not null order by place`.execute(this.models.db.tables());
    return rows;
  }

  /** The read models are asked only once they hold the revision that the decision will insist on. */
  async dormancyOf(userKey: string, silentSince: number): Promise<Dormancy | undefined> {
    if (userKey === ORGANISATION_KEY) return undefined;
    const stream = userStream(userKey);
    const facts = { restoreUnchecked: this.serviceState.lastKnown.unchecked !== undefined };
    const nextRevision = await this.ledger.read(stream, (view) =>
      erasureStatus(view) === 'none' && this.rules.obstacles(view, facts).length === 0 ? view.nextRevision : 0,
    );
    if (nextRevision === 0) return undefined;
    await this.models.fresh(consentProjection);
    const db = await this.models.fresh(trailProjection);
    // A rebuild that began just now would have emptied the tables, which must not pass for silence.
    const { rows } = await sql`
      select 1 where ${isDormant(sql`cast(${stream} as text)`, silentSince)} and not exists (
        select 1 from checkpoints
        where name in (${trailProjection.name}, ${consentProjection.name}) and position < rebuild_until
      )`.execute(db.tables());
    return rows.length > 0 ? { ...facts, nextRevision, silentSince } : undefined;
  }
}
