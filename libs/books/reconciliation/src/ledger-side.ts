import { sql } from 'kysely';
import type { Database } from '#core/database';
import type { Projection, ReadModels } from '#core/ledger';
import { type Payment, storedPayments } from '#spending/payments';
import { Refusal } from '#core/refusal';
import { pause } from '#core/time';
import type { ProviderAccount } from '#books/journal';
import type { Period } from '#books/statements';
import type { Break } from './domain/breaks.js';

const PAGE_ROWS = 1_000;
const MAX_CATCH_UP_TRIES = 60;
const CATCH_UP_PAUSE_MS = 500;

interface Row {
  at: number;
  id: string;
  state: string;
}

/** As `ReadModels.fresh`, with the patience of a job. */
export async function caughtUp(models: ReadModels, projection: Projection, signal?: AbortSignal): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await models.fresh(projection);
      return;
    } catch (error) {
      if (!(error instanceof Refusal) || tries === MAX_CATCH_UP_TRIES) throw error;
    }
    await pause(CATCH_UP_PAUSE_MS, signal);
    signal?.throwIfAborted();
  }
}

/** The payments and breaks of one provider account, from the read models. */
export class LedgerSide {
  constructor(
    private readonly db: Database,
    private readonly whose: ProviderAccount,
  ) {}

  /** Those made or refunded in the period, and those of any age with an open outcome. One may come more than once. */
  async *payments({ from, to }: Period): AsyncGenerator<Payment[]> {
    const made = sql`select at, position as id, state from payments`;
    const refunded = sql`
      select refunds.at, refunds.position as id, state from refunds cross join payments where payments.position = payment_position`;
    for (const source of [made, refunded]) {
      for (let after: { at: number; id: unknown } | undefined = { at: from, id: -1 }; after;) {
        const { rows }: { rows: Row[] } = await sql<Row>`
          select * from (${source}) as source
          where at >= ${after.at} and (at, id) > (${after.at}, ${after.id}) and at < ${to}
          order by at, id limit ${PAGE_ROWS}`.execute(this.db.tables());
        yield this.ofAccount(rows);
        after = rows[PAGE_ROWS - 1];
      }
    }
    for (let after: string | undefined = ''; after !== undefined;) {
      const { rows }: { rows: Row[] } = await sql<Row>`
        select open_work.id, state from open_work cross join payments
        where position = payment_position and open_work.id > ${after}
        order by open_work.id limit ${PAGE_ROWS}`.execute(this.db.tables());
      yield this.ofAccount(rows);
      after = rows[PAGE_ROWS - 1]?.id;
    }
  }

  async byIds(ids: readonly string[]): Promise<Map<string, Payment>> {
    const rows = await storedPayments(this.db, ids);
    return new Map(this.ofAccount(rows).map((payment) => [payment.intent.paymentId, payment]));
  }

  /** The ids of the payments that have an open break. */
  async *withOpenBreaks(): AsyncGenerator<string[]> {
    const { provider, account } = this.whose;
    for (let after: Omit<Row, 'state'> | undefined = { at: -1, id: '' }; after;) {
      const { rows }: { rows: (Row & { concerns: string })[] } = await sql<Row & { concerns: string }>`
        select at, id, concerns from breaks
        where status = 'open' and (at, id) > (${after.at}, ${after.id}) and provider = ${provider} and account = ${account}
        order by at, id limit ${PAGE_ROWS}`.execute(this.db.tables());
      yield rows.map(({ concerns }) => concerns);
      after = rows[PAGE_ROWS - 1];
    }
  }

  async breaksOf(ids: readonly string[]): Promise<Break[]> {
    const { provider, account } = this.whose;
    const list = this.db.list(
      ['text'],
      ids.map((id) => [id]),
    );
    const { rows } = await sql<Row>`
      select state from ${list} cross join breaks
      where concerns = list.c0 and provider = ${provider} and account = ${account}`.execute(this.db.tables());
    return rows.map(({ state }) => JSON.parse(state) as Break);
  }

  private ofAccount(rows: readonly Pick<Row, 'state'>[]): Payment[] {
    const { provider, account } = this.whose;
    return rows
      .map(({ state }) => JSON.parse(state) as Payment)
      .filter(
        ({ authorization }) => authorization?.route.provider === provider && authorization.route.account === account,
      );
  }
}
