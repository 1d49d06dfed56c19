import type { Database } from '#core/database';
import { masterKeyMissing, type MasterKeys } from './master-keys.js';
import type { VaultTables } from './tables.js';
import { DESTROYED } from './tombstones.js';

const PAGE_KEYS = 200;

type KeyRow = VaultTables['vault_keys'];

export function isTombstone({ master_id }: KeyRow): boolean {
  return master_id === DESTROYED;
}

/** Every subject's wrapped key or tombstone, a page at a time. */
export async function* keyPages(db: Database): AsyncGenerator<KeyRow[]> {
  const query = db.tables<VaultTables>().selectFrom('vault_keys').selectAll().orderBy('subject').limit(PAGE_KEYS);
  for (let after = ''; ;) {
    const page = await query.where('subject', '>', after).execute();
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.subject;
  }
}

/** How many subjects' keys each master key wraps, by its id. */
export async function masterKeyUse(db: Database): Promise<Map<string, number>> {
  const rows = await db
    .tables<VaultTables>()
    .selectFrom('vault_keys')
    .select(({ fn }) => ['master_id', fn.countAll<number>().as('count')])
    .where('master_id', '!=', DESTROYED)
    .groupBy('master_id')
    .execute();
  return new Map(rows.map(({ master_id, count }) => [master_id, count]));
}

export async function requireMasterKeys(db: Database, masterKeys: MasterKeys): Promise<void> {
  for (const id of (await masterKeyUse(db)).keys()) if (!masterKeys.holds(id)) throw masterKeyMissing(id);
}

/**
 * Moves the vault to the preferred master key, and returns how many keys it rewrapped. Every key opens at every
 * moment for a process that holds both master keys, so it can be interrupted anywhere and run again.
 */
export async function rewrapVault(
  db: Database,
  masterKeys: MasterKeys,
  onProgress?: (rewrapped: number) => void,
): Promise<number> {
  const id = masterKeys.preferredId;
  await requireMasterKeys(db, masterKeys);
  // This waits for inserts in progress, and every later one uses the new key. So one pass finds all the rest.
  await db.tables<VaultTables>().updateTable('vault_master').set({ master_id: id }).execute();
  let rewrapped = 0;
  for await (const page of keyPages(db)) {
    const stale = page.filter((row) => row.master_id !== id && !isTombstone(row));
    if (stale.length === 0) continue;
    await db.transaction(async (transaction) => {
      for (const row of stale) rewrapped += await swap(transaction, row, masterKeys);
    });
    onProgress?.(rewrapped);
  }
  return rewrapped;
}

/** A row that changed since it was read is left alone: writing it back could revive a key that was destroyed. */
async function swap(db: Database, row: KeyRow, masterKeys: MasterKeys): Promise<number> {
  const { subject, wrapped } = row;
  const { numUpdatedRows } = await db
    .tables<VaultTables>()
    .updateTable('vault_keys')
    .set(masterKeys.wrap(masterKeys.unwrap(row, subject), subject, masterKeys.preferredId))
    .where((eb) => eb.and({ subject, wrapped }))
    .executeTakeFirstOrThrow();
  return Number(numUpdatedRows);
}
