import { type RawBuilder, sql, type SqlBool } from 'kysely';

/**
 * An index by user or by order number takes each new row on another page, so once it has outgrown the cache, every row
 * costs a read and two writes. Such a *scattered* index starts with the row's era, which counts the commits before it.
 * Writes then stay within the newest era's few pages however large the table, and a query looks into each era in turn.
 */
export const ERA_COMMITS = 2 ** 17;

type Criteria = Readonly<Record<string, string | undefined>>;

/**
 * Rows whose columns have these values. A criterion that is undefined is left out. Only the first of the rest is looked
 * up in an index, so list the most telling first: SQLite has no statistics to choose by.
 */
export function matching(table: string, scattered: Criteria, others: Criteria = {}): RawBuilder<SqlBool> {
  const given = Object.entries({ ...scattered, ...others }).filter(([, value]) => value !== undefined);
  // Appending nothing keeps the planner off a column's index.
  const conditions = given.map(
    ([column, value], index) => sql`${sql.ref(column)} ${index === 0 ? sql`` : sql`|| ''`} = ${value}`,
  );
  const inAnyEra = sql`era in (
    with recursive eras (era) as (select max(era) from ${sql.table(table)} union all select era - 1 from eras where era > 0)
    select era from eras)`;
  const isScattered = given.some(([column]) => column in scattered);
  return sql<SqlBool>`(${sql.join([isScattered ? inAnyEra : sql`true`, ...conditions], sql` and `)})`;
}
