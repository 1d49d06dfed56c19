import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { chmodSync, constants, copyFileSync, createReadStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { openSqlite } from '#core/database';
import { copySegments, FolderStore, type SegmentStore, SqliteLog, verifyArchive } from '#core/event-log';
import { Refusal } from '#core/refusal';
import { syncPath, writeWhole } from '#core/stores';
import { toIso } from '#core/time';
import { type MasterKeys, masterKeyUse } from '#core/vault';
import type { BackupDates } from './backup-dates.js';
import { snapshot, wipeTable } from './sqlite-files.js';
import { type Verified, verifyStores } from './verify-stores.js';

/**
 * The stores, in the order in which they are copied. A key is synced before the log uses it, and a charge is
 * made before the log says so. Copying the log first therefore leaves it needing nothing that the other two lack.
 */
const STORES = ['log', 'vault', 'sandbox'] as const;
export type StoreFiles = Readonly<Record<(typeof STORES)[number], string>>;

/** The master key's file in a backup that was taken with `--include-key`. */
export const INCLUDED_KEY = 'master.key';
const MANIFEST = 'manifest.json';

const manifestSchema = z.object({
  format: z.literal(1),
  takenAt: z.iso.datetime(),
  commits: z.int(),
  users: z.int(),
  masterKeyIds: z.array(z.string()),
  /** Where the service was keeping its erasure list. */
  erasureList: z.string().optional(),
  /** Where the service keeps a copy of that list up to date, beside its backups. */
  erasureCopy: z.string().optional(),
  sha256: z.record(z.enum(STORES), z.string()),
});
export type Manifest = z.output<typeof manifestSchema>;

/** The file names differ from a data folder's, so that a backup cannot be served without the pause that a restore records. */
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
  // This snapshot fails if another backup got to the folder first, whose files are then not ours to remove.
  snapshot(live.log, copies.log);
  try {
    for (const store of STORES.slice(1)) snapshot(live[store], copies[store]);
    // Expiring secrets must not outlive their tasks, and a restore ends every task.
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

/** Copies a backup's files out. It checks the copies and not the originals, so that what was checked is what will be served. */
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
    syncPath(to[store]);
    if ((await sha256Of(to[store])) !== sha256[store])
      throw new Refusal('invalid', 'backup_damaged', `${originals[store]} has changed since the backup was taken.`);
  }
  await copyArchive(to.log, archiveIn(folder), archive);
}

/** Copies the segments that a snapshot of the log names, and checks that the two together are whole. */
async function copyArchive(logFile: string, from: SegmentStore, to: SegmentStore): Promise<void> {
  const log = new SqliteLog(logFile, { archive: to });
  try {
    await copySegments(log.cold.catalogue, from, to);
    await verifyArchive(log);
  } finally {
    await log.close();
  }
}

async function sha256Of(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}
