import { sql } from 'kysely';
import type { ReadModels } from '#core/ledger';
import type { BreakKind, BreakStatus } from './domain/breaks.js';
import { reconciliationProjection, type ReconciliationTables } from './read-model.js';

export interface BreakTotal {
  readonly provider: string;
  readonly sandbox: boolean;
  readonly kind: BreakKind;
  /** As the breaks stand now. */
  readonly status: BreakStatus;
  readonly currency: string;
  readonly count: number;
  /** What the provider's balance has that the ledger does not account for. Negative when it has less. */
  readonly differenceMinor: number;
}

/** The breaks about money that moved, or should have, from `from` up to but without `to`. */
export async function breakSummary(
  models: ReadModels,
  { from = 0, to = Number.MAX_SAFE_INTEGER }: { readonly from?: number; readonly to?: number },
): Promise<BreakTotal[]> {
  const groups = ['provider', 'sandbox', 'kind', 'status', 'currency'] as const;
  const rows = await (
    await models.fresh(reconciliationProjection)
  )
    .tables<ReconciliationTables>()
    .selectFrom('breaks')
    .select(groups)
    .select([
      sql<number>`count(*)`.as('count'),
      sql<number>`cast(sum(difference_minor) as bigint)`.as('differenceMinor'),
    ])
    .where('at', '>=', from)
    .where('at', '<', to)
    .groupBy(groups)
    .orderBy(sql.raw(groups.join(', ')))
    .execute();
  return rows.map((row) => ({ ...row, sandbox: row.sandbox === 1 }));
}
