import { sql } from 'kysely';
import type { ReadModels } from '#ledger';
import type { Payment } from '../domain/payment.js';
import { paymentsProjection } from './payments-projection.js';

/** For each of these payments and refunds that has been authorized: whether its money is not real. */
export async function sandboxMarks(
  models: ReadModels,
  ids: readonly string[],
): Promise<Map<string, boolean | undefined>> {
  if (ids.length === 0) return new Map();
  const db = await models.fresh(paymentsProjection);
  const list = db.list(
    ['text'],
    [...new Set(ids)].map((id) => [id]),
  );
  const { rows } = await sql<{ id: string; state: string }>`
    select list.c0 as id, state from ${list} cross join payments
    where payments.id = coalesce((select payment_id from refunds where refunds.id = list.c0), list.c0)`.execute(
    db.tables(),
  );
  return new Map(rows.map(({ id, state }) => [id, (JSON.parse(state) as Payment).authorization?.sandbox]));
}
