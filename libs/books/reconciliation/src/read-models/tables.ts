import { Database, type Migrations } from '#core/database';
import type { BreakKind, BreakStatus } from '../domain/breaks.js';

export interface FoldedRow {
  id: string;
  provider: string;
  account: string;
  /** The folded record, as JSON. */
  state: string;
  at: number;
  status: string;
}

interface BreakRow extends FoldedRow {
  status: BreakStatus;
  sandbox: number;
  kind: BreakKind;
  concerns: string;
  currency: string;
  difference_minor: number;
}

export interface ReconciliationTables {
  /** `at` is when the money moved, or should have. */
  breaks: BreakRow;
  reconciliation_runs: FoldedRow;
  statements: FoldedRow & { bill_day: string | null };
}

export const reconciliationMigrations: Migrations = {
  async '001-breaks-runs-and-statements'(db) {
    const table = (name: string): ReturnType<Database['schema']['createTable']> =>
      db.schema
        .createTable(name)
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('provider', 'text')
        .addColumn('account', 'text')
        .addColumn('state', 'text')
        .addColumn('at', db.integer)
        .addColumn('status', 'text');
    await table('breaks')
      .addColumn('sandbox', db.integer)
      .addColumn('kind', 'text')
      .addColumn('concerns', 'text')
      .addColumn('currency', 'text')
      .addColumn('difference_minor', db.integer)
      .execute();
    await table('reconciliation_runs').execute();
    await table('statements').addColumn('bill_day', 'text').execute();
    for (const name of ['breaks', 'reconciliation_runs', 'statements']) {
      await db.schema.createIndex(`${name}_by_time`).on(name).columns(['at', 'id']).execute();
      await db.schema.createIndex(`${name}_by_status`).on(name).columns(['status', 'at', 'id']).execute();
    }
    await db.schema.createIndex('breaks_by_payment').on('breaks').column('concerns').execute();
  },
};
