import { sql } from 'kysely';
import { MAX_SKEW_MS } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { SECOND_MS } from '#core/time';
import { LONGEST_WAIT_SECONDS } from '../domain/policy.js';
import { paymentsProjection, RECOVER_AFTER_MS } from './payments-projection.js';
import type { JobName, OpenRow, PaymentTables } from './tables.js';

/** Work that is due later than this from now was dated by a clock that ran ahead. Running it corrects its stream. */
const FURTHEST_DUE_MS: Record<JobName, number> = {
  settlement: RECOVER_AFTER_MS + MAX_SKEW_MS,
  expiry: LONGEST_WAIT_SECONDS * SECOND_MS + MAX_SKEW_MS,
  transfers: MAX_SKEW_MS,
};
const DUE_PAGE = 500;

/** The ids of a job's work that is due, oldest first. */
export async function* dueWork(models: ReadModels, job: JobName, now: number): AsyncGenerator<string> {
  // What a half-built model calls open has mostly long been settled, and finding that out would read whole streams.
  if (await models.isRebuilding(paymentsProjection)) return;
  yield* workBetween(models, job, -1, now);
  yield* workBetween(models, job, now + FURTHEST_DUE_MS[job] + 1, Number.MAX_SAFE_INTEGER);
}

async function* workBetween(models: ReadModels, job: JobName, from: number, until: number): AsyncGenerator<string> {
  for (let after: Pick<OpenRow, 'due_at' | 'id'> | undefined = { due_at: from, id: '' }; after;) {
    const page: Pick<OpenRow, 'due_at' | 'id'>[] = await models.db
      .tables<PaymentTables>()
      .selectFrom('open_work')
      .select(['due_at', 'id'])
      .where('job', '=', job)
      .where('due_at', '<=', until)
      .where(sql<boolean>`(due_at, id) > (${after.due_at}, ${after.id})`)
      .orderBy('due_at')
      .orderBy('id')
      .limit(DUE_PAGE)
      .execute();
    yield* page.map(({ id }) => id);
    after = page[DUE_PAGE - 1];
  }
}
