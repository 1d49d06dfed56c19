import { sql, type SqlBool } from 'kysely';
import type { Database } from '#core/database';
import { LargeTable, type Projection } from '#core/projections';
import { kindOf, type NoticeEvent, type NoticeKind } from '../domain/notices.js';

export interface FeedRow {
  position: number;
  ordinal: number;
  stream: string;
  revision: number;
  kind: NoticeKind;
}

const feedTable = new LargeTable<FeedRow>('feed', ['stream']);

/** Nearly every row is of this kind, so it is found as quickly without an index, and payments pay for one less. */
const COMMON_KIND: NoticeKind = 'payment_made';
const IS_UNCOMMON = sql<SqlBool>`kind <> ${sql.lit(COMMON_KIND)}`;

/** An index of where the notices are in the log. Their content is read from the log itself. */
export const feedProjection: Projection<NoticeEvent> = {
  name: 'feed',
  version: '1',
  tables: ['feed'],
  migrations: {
    async '001-feed'(db) {
      await db.schema
        .createTable('feed')
        .addColumn('position', db.integer)
        .addColumn('ordinal', db.integer)
        .addColumn('stream_slot', db.integer)
        .addColumn('stream', 'text')
        .addColumn('revision', db.integer)
        .addColumn('kind', 'text')
        .addPrimaryKeyConstraint('feed_pk', ['position', 'ordinal'])
        .modifyEnd(db.clustered)
        .execute();
      const index = (name: string, columns: string[]): ReturnType<Database['schema']['createIndex']> =>
        db.schema
          .createIndex(`feed_by_${name}`)
          .on('feed')
          .columns([...columns, 'position', 'ordinal']);
      await index('stream', ['stream_slot']).execute();
      await index('kind', ['kind']).where(IS_UNCOMMON).execute();
    },
  },

  apply(_, commits, insert) {
    const rows: FeedRow[] = [];
    for (const { stored, events } of commits) {
      const { position, stream, revision } = stored;
      for (const [ordinal, event] of events.entries()) {
        const kind = kindOf(event, events);
        if (kind) rows.push({ position, ordinal, stream, revision, kind });
      }
    }
    return insert(feedTable, rows);
  },
};

export interface NoticeFilter {
  /** Never empty. */
  readonly kinds: readonly NoticeKind[];
  readonly stream?: string;
}

export function rowsAfter(
  db: Database,
  { position, ordinal }: Pick<FeedRow, 'position' | 'ordinal'>,
  { kinds, stream }: NoticeFilter,
  limit: number,
): Promise<FeedRow[]> {
  let query = db
    .tables<{ feed: FeedRow }>()
    .selectFrom('feed')
    .selectAll()
    .where(sql<SqlBool>`(position, ordinal) > (${position}, ${ordinal})`)
    .where('kind', 'in', kinds);
  if (stream !== undefined) query = query.where(feedTable.matching({ stream }));
  else if (!kinds.includes(COMMON_KIND)) query = query.where(IS_UNCOMMON);
  return query.orderBy('position').orderBy('ordinal').limit(limit).execute();
}
