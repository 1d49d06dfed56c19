import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { connectSqlite, type Database } from '#core/database';
import { moveDurably, readKeyFile, writeKeyFile } from '#oversight/operations';
import { Refusal } from '#core/refusal';
import type { Settings } from '#core/settings';
import { withStores } from '#core/stores';
import { MasterKeys, masterKeyUse, newMasterKey, rewrapVault, vaultMigrations } from '#core/vault';

export function masterKeyFile({ values }: Settings): string {
  return join(values.DATA_DIR, 'master.key');
}

/** Exists for the time of a rotation. */
const nextKeyFile = (settings: Settings): string => `${masterKeyFile(settings)}.next`;

/** Gives a new deployment a master key in its data folder, unless one comes from the environment. */
export function createMasterKey(settings: Settings): void {
  const file = masterKeyFile(settings);
  if (settings.values.MASTER_KEY !== undefined || existsSync(file)) return;
  mkdirSync(settings.values.DATA_DIR, { recursive: true, mode: 0o700 });
  writeKeyFile(file, [newMasterKey()], 'unless_present');
}

/** In base64, the preferred one first. */
export function heldMasterKeys(settings: Settings): string[] {
  const { MASTER_KEY, MASTER_KEY_OTHER } = settings.values;
  // In this order, so that a rotation that ends between the two reads cannot hide the new key.
  const own = MASTER_KEY ?? [nextKeyFile(settings), masterKeyFile(settings)].flatMap((file) => readKeyFile(file) ?? []);
  return [own, MASTER_KEY_OTHER ?? []].flat();
}

export function loadMasterKeys(settings: Settings): MasterKeys {
  const [preferred, ...others] = heldMasterKeys(settings);
  if (preferred === undefined) {
    throw new Refusal(
      'invalid',
      'master_key_missing',
      `There is no ${masterKeyFile(settings)} and MASTER_KEY is not set. For a new deployment, run \`countersign init\`.`,
    );
  }
  return new MasterKeys(preferred, others, () => heldMasterKeys(settings));
}

/** Without the services, which would not start while a master key is missing. */
export function withVault<Result>(settings: Settings, work: (vault: Database) => Promise<Result>): Promise<Result> {
  return withStores(settings, async ({ vault }) => {
    await vault.migrate('vault', vaultMigrations);
    return work(vault);
  });
}

export interface Rotation {
  readonly masterKeyId: string;
  readonly rewrapped: number;
}

/** To MASTER_KEY if that is set, and otherwise to a new key in the data folder. After a crash, run it again. */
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
