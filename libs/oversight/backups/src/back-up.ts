import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { erasedUsers, ErasureList, erasureListFile } from '#oversight/erasure';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import {
  claimEmptyFolder,
  closeStores,
  heldMasterKeys,
  loadMasterKeys,
  openStores,
  readKeyFile,
  requireArchiveStore,
  writeKeyFile,
} from '#core/stores';
import { masterKeyId, Vault } from '#core/vault';
import { INCLUDED_KEY, type Manifest, writeBackup } from './backup-folder.js';
import { embeddedFiles, isWithin, needsErasureCopy, requireEmbedded, type WithServices } from './data-folder.js';
import { keepErasureCopy } from './erasure-lists.js';

export interface BackupOptions {
  readonly out: string;
  /** Where a copy of the master key is kept, apart from the backup. */
  readonly keyFile?: string;
  readonly includeKey?: boolean;
}

/** The file for a copy of the master keys. None is needed if they come from the environment, which outlives the data folder. */
function keyCopyOf({ values }: Settings, { out, keyFile, includeKey }: BackupOptions): string | undefined {
  if (includeKey) return join(out, INCLUDED_KEY);
  if (keyFile !== undefined && [out, values.DATA_DIR].some((folder) => isWithin(folder, keyFile)))
    throw new Refusal('invalid', 'key_file_misplaced', '--key-file must be outside the backup and the data folder.');
  if (keyFile !== undefined || values.MASTER_KEY !== undefined) return keyFile;
  throw new Refusal(
    'invalid',
    'master_key_not_kept',
    'A backup cannot be restored without the master key, which is only in the data folder. Give --key-file FILE to keep a copy ' +
      "apart from the backup, or --include-key, which lets whoever holds the backup read users' words.",
  );
}

export async function backUp(
  settings: Settings,
  options: BackupOptions,
  withServices: WithServices,
): Promise<Manifest> {
  requireEmbedded(settings);
  await closeStores(await openStores(settings));
  const keyCopy = keyCopyOf(settings, options);
  const heldBefore = heldMasterKeys(settings);
  const masterKeys = loadMasterKeys(settings);
  claimEmptyFolder(options.out);
  const [files, archive] = [embeddedFiles(settings), requireArchiveStore(settings)];
  const erasureCopy = await withServices(settings, async (services) => {
    await services.get(ErasureList).complete(erasedUsers(services.get(Vault)));
    return needsErasureCopy(settings) ? keepErasureCopy(services, options.out) : undefined;
  });
  const erasures = { erasureList: erasureListFile(settings), erasureCopy };
  return writeBackup(files, archive, options.out, masterKeys, erasures, (ids) => {
    if (keyCopy === undefined) return;
    const needed = [...heldBefore, ...heldMasterKeys(settings)].filter((key) => ids.includes(masterKeyId(key)));
    // Keys are only ever added, since older backups need the ones from before a rotation.
    const kept = readKeyFile(keyCopy) ?? [];
    if (needed.every((key) => kept.includes(key))) return;
    mkdirSync(dirname(keyCopy), { recursive: true, mode: 0o700 });
    writeKeyFile(keyCopy, [...new Set([...kept, ...needed])], 'replace');
  });
}
