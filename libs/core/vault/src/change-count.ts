import { sql } from 'kysely';
import type { Database } from '#core/database';
import type { VaultTables } from './tables.js';

export async function createChangeCount(db: Database): Promise<void> {
  await db.schema
    .alterTable('vault_master')
    .addColumn('changes', db.integer, (column) => column.notNull().defaultTo(0))
    .execute();
}

/** Each transaction that makes or destroys a key, or adds a secret, raises one count. A vault that shows less has gone back in time. */
export class ChangeCount {
  /** The highest count that this process has seen, or has been told of. */
  seen = 0;
  private hasRepeated = false;

  constructor(private readonly db: Database) {}

  /** The transaction's first step locks the master row, so changes become visible in the order of their counts. */
  async transaction<Result>(work: (db: Database) => Promise<Result>): Promise<Result> {
    const before = this.seen;
    const [count, result] = await this.db.transaction(async (db) => {
      const raise = sql<{ changes: number }>`update vault_master set changes = changes + 1 returning changes`;
      return [(await raise.execute(db.tables())).rows[0]?.changes ?? 0, await work(db)] as const;
    });
    this.hasRepeated ||= count <= before;
    this.seen = Math.max(this.seen, count);
    return result;
  }

  async hasFallen(): Promise<boolean> {
    const before = this.seen;
    const master = this.db.tables<VaultTables>().selectFrom('vault_master').select('changes');
    const { changes } = await master.executeTakeFirstOrThrow();
    this.seen = Math.max(this.seen, changes);
    return this.hasRepeated || changes < before;
  }

  /** Accepts the vault as it is now. */
  reset(): void {
    this.seen = 0;
    this.hasRepeated = false;
  }
}
