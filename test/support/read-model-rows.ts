import type { ReadModels } from '#core/projections';

export type Tables = Record<string, Record<string, unknown>[]>;

export async function dump({ db, projections }: ReadModels): Promise<Tables> {
  const tables: Tables = {};
  // A snapshot's bytes depend on which earlier snapshot it was folded from.
  for (const name of projections.flatMap((projection) => projection.tables).filter((table) => table !== 'snapshots')) {
    const rows = await db.tables<Record<string, Record<string, unknown>>>().selectFrom(name).selectAll().execute();
    tables[name] = rows;
  }
  return tables;
}

/** The same whatever the order of the rows, and of the keys in a column of JSON. */
export function canonical(rows: Tables[string] = []): string[] {
  const tidy = (_: string, value: unknown): unknown => {
    const parsed: unknown = typeof value === 'string' && value.startsWith('{') ? JSON.parse(value) : value;
    const isRecord = typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed);
    return isRecord ? Object.fromEntries(Object.entries(parsed).sort(([a], [b]) => (a < b ? -1 : 1))) : parsed;
  };
  return rows.map((row) => JSON.stringify(row, tidy)).sort();
}
