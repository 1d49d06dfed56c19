import { chmodSync, constants, copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { openSqlite } from '#core/database';
import { FolderStore, type SegmentStore, SqliteLog } from '#core/event-log';
import { Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import { type MasterKeys, masterKeyUse } from '#core/vault';
import type { BackupDates } from '../restoring/backup-dates.js';
import { copyArchive } from './archived-segments.js';
import { sha256Of, sync, writeWhole } from './files.js';
import { snapshot, wipeTable } from './sqlite-files.js';
import { type Verified, verifyStores } from './verify.js';

/**
 * In the order of the snapshots. A key is synced before the log uses it, and a charge is made before the log says
 * so. Copying the log first therefore leaves it needing nothing that the other two lack.
 */
const STORES = ['log', 'vault', 'sandbox'] as const;
export type StoreFiles = Readonly<Record<(typeof STORES)[number], string>>;

const MANIFEST = 'manifest.json';

const manifestSchema = z.object({
  format: z.literal(1),
  takenAt: z.iso.datetime(),
  commits: z.int(),
  users: z.int(),
  masterKeyIds: z.array(z.string()),
  /** Where the service was keeping its erasure list. */
  erasureList: z.string().optional(),
  /** Where it keeps a copy of that list up to date, beside its backups. */
  erasureCopy: z.string().optional(),
  sha256: z.record(z.enum(STORES), z.string()),
});
export type Manifest = z.output<typeof manifestSchema>;

/** Not the names of a data folder, so that a backup cannot be served without the pause that a restore records. */
function filesIn(folder: string): StoreFiles {
  const file = (store: string): string => join(folder, `${store}.backup`);
  return { log: file('log'), vault: file('vault'), sandbox: file('sandbox') };
}

function archiveIn(folder: string): SegmentStore {
  return new FolderStore(join(folder, 'archive'));
}

export async function verifyFiles(
  files: StoreFiles,
  archive: SegmentStore,
  masterKeys: MasterKeys,
  dates?: BackupDates,
): Promise<Verified & Pick<Manifest, 'masterKeyIds'>> {
  const [log, vault] = [new SqliteLog(files.log, { archive }), openSqlite(files.vault, 'synced')];
  try {
    return {
      ...(await verifyStores(log, vault, masterKeys, dates)),
      masterKeyIds: [...(await masterKeyUse(vault)).keys()],
    };
  } finally {
    await Promise.all([log.close(), vault.close()]);
  }
}

/** `keepKeys` must put those master keys somewhere safe. The manifest comes last, and is what makes it a backup. */
export async function writeBackup(
  live: StoreFiles,
  archive: SegmentStore,
  folder: string,
  masterKeys: MasterKeys,
  erasures: Pick<Manifest, 'erasureList' | 'erasureCopy'>,
  keepKeys: (ids: readonly string[]) => void,
): Promise<Manifest> {
  const copies = filesIn(folder);
  const takenAt = toIso(Date.now());
  // It fails if another backup got to the folder first, whose files are then not ours to remove.
  snapshot(live.log, copies.log);
  try {
    for (const store of STORES.slice(1)) snapshot(live[store], copies[store]);
    // They must not outlive their tasks, and a restore ends every task.
    wipeTable(copies.vault, 'vault_expiring');
    await copyArchive(copies.log, archive, archiveIn(folder));
    const { commits, users, masterKeyIds } = await verifyFiles(copies, archiveIn(folder), masterKeys);
    keepKeys(masterKeyIds);
    const sha256 = {
      log: await sha256Of(copies.log),
      vault: await sha256Of(copies.vault),
      sandbox: await sha256Of(copies.sandbox),
    };
    const manifest: Manifest = { format: 1, takenAt, commits, users, masterKeyIds, ...erasures, sha256 };
    writeWhole(join(folder, MANIFEST), `${JSON.stringify(manifest, undefined, 2)}\n`, 'replace');
    return manifest;
  } catch (error) {
    for (const store of STORES) rmSync(copies[store], { force: true });
    rmSync(archiveIn(folder).location, { recursive: true, force: true });
    throw error;
  }
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, MANIFEST);
  if (!existsSync(file))
    throw new Refusal('invalid', 'not_a_backup', `${folder} is not a finished backup: it has no ${MANIFEST}.`);
  try {
    return manifestSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw new Refusal('invalid', 'backup_damaged', `${file} is damaged, or was written by a newer release.`);
  }
}

/** It checks the copies rather than the originals, so that what was checked is what will be served. */
export async function unpackBackup(
  folder: string,
  { sha256 }: Manifest,
  to: StoreFiles,
  archive: SegmentStore,
): Promise<void> {
  const originals = filesIn(folder);
  for (const store of STORES) {
    if (!existsSync(originals[store]))
      throw new Refusal('invalid', 'backup_damaged', `${originals[store]} is missing.`);
    copyFileSync(originals[store], to[store], constants.COPYFILE_EXCL);
    chmodSync(to[store], 0o600);
    sync(to[store]);
    if ((await sha256Of(to[store])) !== sha256[store])
      throw new Refusal('invalid', 'backup_damaged', `${originals[store]} has changed since the backup was taken.`);
  }
  await copyArchive(to.log, archiveIn(folder), archive);
}
