import { sql } from 'kysely';
import { given, invalidCursor, mapPage, type Page, paged, type PageRequest, type TimeRange } from '#core/database';
import { ReadModels } from '#core/projections';
import { reconciliationProjection } from '../read-models/reconciliation-projection.js';
import type { FoldedRow, ReconciliationTables } from '../read-models/tables.js';

export interface Filter extends PageRequest, TimeRange {
  readonly provider?: string;
  readonly status?: string;
}

type Row = Pick<FoldedRow, 'at' | 'id' | 'state'>;

/** A page of breaks, runs or statements. `columns` are further values that a row must have. */
export async function newestFirst<State>(
  models: ReadModels,
  table: keyof ReconciliationTables,
  filter: Filter,
  columns: object = {},
): Promise<Page<State>> {
  const { provider, status, from = 0, to = Number.MAX_SAFE_INTEGER } = filter;
  const db = await models.fresh(reconciliationProjection);
  const fetch = (after: string, limit: number): Promise<Row[]> => {
    const [, at, id] = /^(\d{1,16}) (\w+)$/.exec(after) ?? [];
    if (id === undefined) throw invalidCursor();
    return db
      .tables<ReconciliationTables>()
      .selectFrom(table)
      .select(['at', 'id', 'state'])
      .where((eb) => eb.and(given({ provider, status, ...columns })))
      .where(sql<boolean>`at >= ${from} and (at, id) < (${Number(at)}, ${id})`)
      .orderBy(sql`at desc, id desc`)
      .limit(limit)
      .execute();
  };
  const rows = await paged<Row, string>(filter, `${Math.max(0, to)} 0`, ({ at, id }) => `${at} ${id}`, fetch);
  return mapPage(rows, ({ state }) => JSON.parse(state) as State);
}
