import { type RawBuilder, sql, type SqlBool } from 'kysely';

/**
 * An index by user or by order number takes each new row on another page, so once it has outgrown the cache, every row
 * costs a read and two writes. Such a *scattered* index starts with the row's era, which counts the commits before it.
 * Writes then stay within the newest era's few pages however large the table, and a query looks into each era in turn.
 */
export const ERA_COMMITS = 2 ** 17;

type Criteria = Readonly<Record<string, string | undefined>>;

/** Rows whose columns have these values. A criterion that is undefined is left out. */
export function matching(table: string, scattered: Criteria, others: Criteria = {}): RawBuilder<SqlBool> {
  const selective = equalities(scattered, sql``);
  if (selective.length === 0) return allOf(equalities(others, sql``));
  const inAnyEra = sql`era in (
    with recursive eras (era) as (select max(era) from ${sql.table(table)} union all select era - 1 from eras where era > 0)
    select era from eras)`;
  // Appending nothing keeps the planner off the other columns' indexes, which it would prefer for needing no sort.
  return allOf([inAnyEra, ...selective, ...equalities(others, sql`|| ''`)]);
}

function equalities(criteria: Criteria, suffix: RawBuilder<unknown>): RawBuilder<unknown>[] {
  return Object.entries(criteria).flatMap(([column, value]) =>
    value === undefined ? [] : [sql`${sql.ref(column)} ${suffix} = ${value}`],
  );
}

function allOf(conditions: readonly RawBuilder<unknown>[]): RawBuilder<SqlBool> {
  return sql<SqlBool>`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}
