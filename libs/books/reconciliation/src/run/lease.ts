import { randomUUID } from 'node:crypto';
import type { Kysely, UpdateObject } from 'kysely';
import { MAX_SKEW_MS } from '#core/ledger';
import type { Clock } from '#core/time';
import type { ProgressRow, StatementStore, StatementTables } from '../statement-store.js';

const LEASE_MS = 8_000;
export const RENEW_EVERY_MS = 2_000;

/** One attempt's lease on a run, with the run's checkpoint. It only saves effort: two attempts at once do no harm. */
export class Lease {
  private readonly owner = randomUUID();
  private readonly tables: Kysely<StatementTables>;

  constructor(
    private readonly store: StatementStore,
    private readonly runId: string,
    private readonly clock: Clock,
  ) {
    this.tables = store.db.tables<StatementTables>();
  }

  /** Undefined while another attempt holds it. A lease from a clock that ran ahead does not count. */
  async take(): Promise<ProgressRow | undefined> {
    const unheld = { run_id: this.runId, owner: '', lease_until: 0, failures: 0, checkpoint: null };
    await this.store.db.insertMany('reconciliation_progress', [unheld], { key: ['run_id'] });
    const now = this.clock.now();
    return this.tables
      .updateTable('reconciliation_progress')
      .set({ owner: this.owner, lease_until: now + LEASE_MS })
      .where('run_id', '=', this.runId)
      .where((eb) => eb.or([eb('lease_until', '<=', now), eb('lease_until', '>', now + LEASE_MS + MAX_SKEW_MS)]))
      .returningAll()
      .executeTakeFirst();
  }

  /** False when another attempt has taken over. */
  renew(checkpoint?: object): Promise<boolean> {
    return this.set({ lease_until: this.clock.now() + LEASE_MS, checkpoint: checkpoint && JSON.stringify(checkpoint) });
  }

  release(failures: number): Promise<boolean> {
    return this.set({ owner: '', lease_until: 0, failures });
  }

  async end(): Promise<void> {
    await this.tables.deleteFrom('reconciliation_progress').where('run_id', '=', this.runId).execute();
  }

  private async set(values: UpdateObject<StatementTables, 'reconciliation_progress'>): Promise<boolean> {
    const { numUpdatedRows } = await this.tables
      .updateTable('reconciliation_progress')
      .set(values)
      .where((eb) => eb.and({ run_id: this.runId, owner: this.owner }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows === 1n;
  }
}
