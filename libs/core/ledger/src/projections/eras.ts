import { crc32 } from 'node:zlib';
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Database } from '#core/database';

/**
 * An index by user or by id takes each new row on another page, so once it is large, every row costs a read and two writes.
 * Such a *scattered* column is indexed by its *slot* instead: the row's era, which counts the commits before it, and a checksum
 * of the value. Writes then stay within the newest era's few pages however large the table, and a query looks into each era.
 */
export const ERA_COMMITS = 2 ** 16;
const SLOTS_PER_ERA = 2 ** 32;

type Criteria = Readonly<Record<string, string | undefined>>;

export function eraAfter(commits: number): number {
  return Math.floor(commits / ERA_COMMITS);
}

/** What a row holds in the column `<name>_slot`. */
export function slotOf(era: number, value: string): number {
  return era * SLOTS_PER_ERA + crc32(value);
}

/** The first slot of each era. A batch stays within the era of its checkpoint, so this holds while one is applied too. */
const ERAS = sql`(
  with recursive eras (era) as (
    select max(commits) / ${sql.lit(ERA_COMMITS)} from checkpoints union all select era - 1 from eras where era > 0)
  select era * ${sql.lit(SLOTS_PER_ERA)} as first_slot from eras) as eras`;

/** Appending nothing keeps the planner off a column's index. */
function unindexed(column: string): RawBuilder<string> {
  return sql`${sql.ref(column)} || ''`;
}

/**
 * Rows whose columns have these values. A criterion that is undefined is left out. Only the first of the rest is looked
 * up in an index, so list the most telling first: SQLite has no statistics to choose by.
 */
export function matching(scattered: Criteria, others: Criteria = {}): RawBuilder<SqlBool> {
  const given = Object.entries({ ...scattered, ...others }).filter(([, value]) => value !== undefined);
  const conditions = given.map(([column, value = ''], index) => {
    if (index > 0) return sql`${unindexed(column)} = ${value}`;
    if (!(column in scattered)) return sql`${sql.ref(column)} = ${value}`;
    return sql`${sql.ref(`${column}_slot`)} in (select first_slot + ${slotOf(0, value)} from ${ERAS})
      and ${unindexed(column)} = ${value}`;
  });
  return sql<SqlBool>`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}

/** To follow `from`: a table and its `where` clause, for the rows whose scattered column has any of these values. */
export function rowsWith(db: Database, table: string, column: string, values: readonly string[]): RawBuilder<unknown> {
  const wanted = db.list(
    ['text', 'integer'],
    values.map((value) => [value, slotOf(0, value)]),
  );
  return sql`${wanted} cross join ${ERAS} cross join ${sql.table(table)}
    where ${sql.ref(`${column}_slot`)} = first_slot + list.c1 and ${unindexed(column)} = list.c0`;
}
