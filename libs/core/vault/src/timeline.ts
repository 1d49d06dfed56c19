import type { Database } from '#core/database';
import type { VaultTables } from './tables.js';

export async function createTimeline(db: Database): Promise<void> {
  await db.schema.alterTable('vault_master').addColumn('timeline', db.integer).execute();
}

/** The database's timeline as it was last accepted. None is kept while a synchronous standby makes a promotion safe. */
export class Timeline {
  constructor(private readonly db: Database) {}

  /** Whether a standby that may have been behind has been promoted since `accept` was last called. */
  async hasChanged(): Promise<boolean> {
    const [accepted, current] = await Promise.all([this.accepted(), this.db.timeline?.()]);
    return accepted !== null && current !== undefined && current.id !== accepted;
  }

  async accept(): Promise<void> {
    const current = await this.db.timeline?.();
    if (!current) return;
    const timeline = current.hasSynchronousStandby ? null : current.id;
    if (timeline !== (await this.accepted()))
      await this.db.tables<VaultTables>().updateTable('vault_master').set({ timeline }).execute();
  }

  private async accepted(): Promise<number | null> {
    const master = this.db.tables<VaultTables>().selectFrom('vault_master').select('timeline');
    return (await master.executeTakeFirstOrThrow()).timeline;
  }
}
