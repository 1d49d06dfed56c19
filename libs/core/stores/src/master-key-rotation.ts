import { join } from 'node:path';
import { connectSqlite, type Database } from '#core/database';
import { Refusal } from '#core/refusal';
import type { Settings } from '#core/settings';
import { MasterKeys, masterKeyUse, newMasterKey, rewrapVault, vaultMigrations } from '#core/vault';
import { moveDurably } from './durable-files.js';
import { loadMasterKeys, masterKeyFile, nextKeyFile, writeKeyFile } from './master-keys.js';
import { withStores } from './stores.js';

/** Opens the vault without the services, which would not start while a master key is missing. */
export function withVault<Result>(settings: Settings, work: (vault: Database) => Promise<Result>): Promise<Result> {
  return withStores(settings, async ({ vault }) => {
    await vault.migrate('vault', vaultMigrations);
    return work(vault);
  });
}

interface Rotation {
  readonly masterKeyId: string;
  readonly rewrapped: number;
}

/** Rewraps the vault under MASTER_KEY, or else under a new key in the data folder. After a crash, run it again. */
export async function rotateMasterKey(settings: Settings, vault: Database): Promise<Rotation> {
  const { MASTER_KEY, DATABASE_URL, DATA_DIR } = settings.values;
  if (MASTER_KEY !== undefined) return rewrapAll(vault, loadMasterKeys(settings));
  if (DATABASE_URL !== undefined) {
    throw new Refusal(
      'invalid',
      'master_key_not_shared',
      'Other instances would not get a key that is made here. Give each the new key as MASTER_KEY and the old as MASTER_KEY_OTHER.',
    );
  }
  // Two rotations at once could each discard the key that the other needs. The system frees this lock after a crash.
  const lock = connectSqlite(join(DATA_DIR, 'rotation.lock'), 'rebuildable');
  try {
    lock.exec('begin immediate');
    loadMasterKeys(settings);
    writeKeyFile(nextKeyFile(settings), [newMasterKey()], 'unless_present');
    const rotation = await rewrapAll(vault, loadMasterKeys(settings));
    moveDurably(nextKeyFile(settings), masterKeyFile(settings));
    return rotation;
  } finally {
    lock.close();
  }
}

async function rewrapAll(vault: Database, masterKeys: MasterKeys): Promise<Rotation> {
  const masterKeyId = masterKeys.preferredId;
  const rewrapped = await rewrapVault(vault, masterKeys);
  if ([...(await masterKeyUse(vault)).keys()].some((id) => id !== masterKeyId)) {
    throw new Refusal(
      'conflict',
      'rotation_contested',
      'Another rotation is moving the vault to a different key. Keep both keys, and run this again when it has ended.',
    );
  }
  return { masterKeyId, rewrapped };
}
