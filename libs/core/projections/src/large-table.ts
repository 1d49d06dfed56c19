import { crc32 } from 'node:zlib';
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Database, OnConflict, Row } from '#core/database';

/** An era is this many consecutive commits of the log. */
export const ERA_COMMITS = 2 ** 16;
const SLOTS_PER_ERA = 2 ** 32;

/** The first slot of each era. A batch stays within the era of its checkpoint, so this holds while one is applied too. */
const ERAS = sql`(
  with recursive eras (era) as (
    select max(commits) / ${sql.lit(ERA_COMMITS)} from checkpoints union all select era - 1 from eras where era > 0)
  select era * ${sql.lit(SLOTS_PER_ERA)} as first_slot from eras) as eras`;

type Column<R> = keyof R & string;

/** The only way to add rows to a `LargeTable`. It is otherwise like `Database.insertMany`. */
export type InsertRows = <R extends Record<keyof R, Row[string]>>(
  table: LargeTable<R>,
  rows: readonly R[],
  onConflict?: OnConflict,
) => Promise<number>;

/**
 * A table that grows with the log, and is searched by columns whose values are scattered, such as a user or an id.
 *
 * A plain index on such a column takes each new row on another page, so once it is large, every row costs a read and
 * two writes. The table's migration therefore adds an integer column `<name>_slot`, and indexes that instead. A slot
 * is the row's era and a checksum of the value. Writes then stay within the newest era's few pages, and a query looks
 * into each era.
 */
export class LargeTable<R> {
  constructor(
    readonly name: string,
    readonly scattered: readonly Column<R>[],
    /** For a column that only some rows are ever searched by: which rows those are. The others stay out of its index. */
    readonly searchableIf: Partial<Record<Column<R>, (row: R) => boolean>> = {},
  ) {}

  /**
   * Rows whose columns have these values. A criterion that is undefined is left out. Only the first of the rest is
   * looked up in an index, so list the most selective first: SQLite has no statistics to choose by.
   */
  matching(criteria: Partial<Record<Column<R>, string>>): RawBuilder<SqlBool> {
    const given = Object.entries<string | undefined>(criteria).filter(([, value]) => value !== undefined);
    const conditions = given.map(([column, value = ''], index) => {
      if (index > 0) return sql`${unindexed(column)} = ${value}`;
      if (!this.scattered.some((name) => name === column)) return sql`${sql.ref(column)} = ${value}`;
      return sql`${sql.ref(`${column}_slot`)} in (select first_slot + ${slotOf(0, value)} from ${ERAS})
        and ${unindexed(column)} = ${value}`;
    });
    return sql<SqlBool>`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
  }

  /** To follow `from`: the table and a `where` clause, for the rows whose scattered column has any of these values. */
  rowsWith(db: Database, column: Column<R>, values: readonly string[]): RawBuilder<unknown> {
    const wanted = db.list(
      ['text', 'integer'],
      values.map((value) => [value, slotOf(0, value)]),
    );
    return sql`${wanted} cross join ${ERAS} cross join ${sql.table(this.name)}
      where ${sql.ref(`${column}_slot`)} = first_slot + list.c1 and ${unindexed(column)} = list.c0`;
  }
}

export function eraAfter(commits: number): number {
  return Math.floor(commits / ERA_COMMITS);
}

export function inserterFor(db: Database, era: number): InsertRows {
  return ({ name, scattered, searchableIf }, rows, onConflict) => {
    const slots = scattered.map((column) => ({ column, slot: `${column}_slot`, isSearchable: searchableIf[column] }));
    const slotted = rows.map((row) => {
      const copy: Record<string, Row[string]> = { ...row };
      for (const { column, slot, isSearchable } of slots) {
        const value = row[column];
        copy[slot] = typeof value === 'string' && isSearchable?.(row) !== false ? slotOf(era, value) : null;
      }
      return copy;
    });
    return db.insertMany(name, slotted, onConflict);
  };
}

function slotOf(era: number, value: string): number {
  return era * SLOTS_PER_ERA + crc32(value);
}

/** Appending an empty string keeps the planner off a column's index. */
function unindexed(column: string): RawBuilder<string> {
  return sql`${sql.ref(column)} || ''`;
}
