import { type CreateTableBuilder, sql } from 'kysely';
import type { Database, Migrations } from '#core/database';
import type { ProviderAccount } from '#books/journal';
import type { RowKind, StatementFormat } from '#books/statements';

const PAGE_ROWS = 2_000;

/** A row's description may be personal, and is not kept. */
export interface StoredRow {
  statement_id: string;
  /** Days since 1970, in UTC. */
  day: number;
  identity: string;
  book: string;
  at: number;
  kind: RowKind;
  currency: string;
  /** 0 when the currency is unknown. */
  bookable: number;
  gross_minor: number;
  fee_minor: number;
  deduction_minor: number;
  facing_minor: number | null;
  facing_currency: string | null;
  order_id: string | null;
  refund_id: string | null;
  transaction_ref: string | null;
  payment_ref: string | null;
  charge_ref: string | null;
  refund_ref: string | null;
}

export interface StoredStatement {
  id: string;
  book: string;
  format: StatementFormat | null;
  first_at: number | null;
  last_at: number | null;
  covers_from: number | null;
  covers_to: number | null;
  covers_stated: number;
  margin_ms: number;
  /** 0 until all of its rows are stored. Until then, a payment that it lacks is not a break. */
  complete: number;
}

export interface ProgressRow {
  run_id: string;
  owner: string;
  lease_until: number;
  failures: number;
  /** JSON, once there has been a checkpoint. */
  checkpoint: string | null;
}

export interface StatementTables {
  statement_files: StoredStatement;
  statement_rows: StoredRow;
  reconciliation_progress: ProgressRow;
}

export const statementMigrations: Migrations = {
  async '001-files-rows-and-progress'(db) {
    const create = (table: string, texts: string[], integers: string[], key: string[]): Promise<void> => {
      let builder: CreateTableBuilder<string, string> = db.schema.createTable(table);
      for (const column of texts) builder = builder.addColumn(column, 'text');
      for (const column of integers) builder = builder.addColumn(column, db.integer);
      return builder.addPrimaryKeyConstraint(`${table}_pk`, key).modifyEnd(db.clustered).execute();
    };
    await create(
      'statement_files',
      ['id', 'book', 'format'],
      ['first_at', 'last_at', 'covers_from', 'covers_to', 'covers_stated', 'margin_ms', 'complete'],
      ['id'],
    );
    const refs = ['order_id', 'refund_id', 'transaction_ref', 'payment_ref', 'charge_ref', 'refund_ref'];
    await create(
      'statement_rows',
      ['statement_id', 'identity', 'book', 'kind', 'currency', 'facing_currency', ...refs],
      ['day', 'at', 'bookable', 'gross_minor', 'fee_minor', 'deduction_minor', 'facing_minor'],
      ['statement_id', 'day', 'identity'],
    );
    await db.schema
      .createIndex('statement_rows_once')
      .on('statement_rows')
      .columns(['book', 'identity'])
      .unique()
      .execute();
    await create('reconciliation_progress', ['run_id', 'owner', 'checkpoint'], ['lease_until', 'failures'], ['run_id']);
  },
};

/** The `book` under which an account's rows are kept. A row's identity is unique only within one account. */
export function storeKeyOf({ provider, account }: Pick<ProviderAccount, 'provider' | 'account'>): string {
  return `${provider}:${account}`;
}

/** Imported statements. The log cannot give their rows back, so `db` must sync its commits and be backed up. */
export class StatementStore {
  constructor(readonly db: Database) {}

  statements(book: string): Promise<StoredStatement[]> {
    const files = this.db.tables<StatementTables>().selectFrom('statement_files');
    return files.selectAll().where('book', '=', book).orderBy('id').execute();
  }

  async begin(statement: StoredStatement): Promise<void> {
    await this.db.insertMany('statement_files', [statement], { key: ['id'] });
  }

  /** Each row stays with the first statement to store it. */
  add(statementId: string, rows: readonly StoredRow[]): Promise<void> {
    return this.db.transaction(async (db) => {
      // Two imports of one file take turns. In PostgreSQL, a race on the primary key would fail one of them.
      await sql`update statement_files set complete = complete where id = ${statementId}`.execute(db.tables());
      await db.insertMany('statement_rows', rows, { key: ['book', 'identity'] });
    });
  }

  async complete(statementId: string): Promise<void> {
    await sql`update statement_files set complete = 1 where id = ${statementId}`.execute(this.db.tables());
  }

  async countOf(statementId: string): Promise<number> {
    const { rows } = await sql<{ count: number }>`
      select count(*) as count from statement_rows where statement_id = ${statementId}`.execute(this.db.tables());
    return rows[0]?.count ?? 0;
  }

  /** The rows that a statement was the first to have, on these days and those between, a page at a time. */
  async *rowsOf(statementId: string, firstDay: number, lastDay: number): AsyncGenerator<StoredRow[]> {
    for (let after: Pick<StoredRow, 'day' | 'identity'> | undefined = { day: firstDay, identity: '' }; after;) {
      const { rows }: { rows: StoredRow[] } = await sql<StoredRow>`
        select * from statement_rows
        where statement_id = ${statementId} and (day, identity) > (${after.day}, ${after.identity}) and day <= ${lastDay}
        order by day, identity limit ${PAGE_ROWS}`.execute(this.db.tables());
      yield rows;
      after = rows[PAGE_ROWS - 1];
    }
  }
}
