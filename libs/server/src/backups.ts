import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { ErasureList, erasureListFile, type Reapplied, Shredder } from '#oversight/erasure';
import { Operations } from '#context/directory';
import { Ledger, type Origin } from '#core/ledger';
import {
  BackupDates,
  claimEmptyFolder,
  type Manifest,
  moveDurably,
  readKeyFile,
  readManifest,
  snapshot,
  type StoreFiles,
  unpackBackup,
  verifyFiles,
  writeBackup,
  writeKeyFile,
} from '#oversight/operations';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import { closeStores, EMBEDDED_FILES, openStores, requireArchiveStore } from '#core/stores';
import { masterKeyId } from '#core/vault';
import { type ErasureListChoice, erasureListsToApply, keepErasureCopy } from './erasure-lists.js';
import { noteSuccessor, requireNewest } from './erasure-successors.js';
import { heldMasterKeys, loadMasterKeys, masterKeyFile } from './master-key.js';
import { withServices } from './process.js';

const INCLUDED_KEY = 'master.key';

export function embeddedFiles({ values }: Settings): StoreFiles {
  const file = (store: keyof StoreFiles): string => join(values.DATA_DIR, EMBEDDED_FILES[store]);
  return { log: file('log'), vault: file('vault'), sandbox: file('sandbox') };
}

function requireEmbedded({ values }: Settings): void {
  if (values.EVENT_LOG_URL === undefined) return;
  throw new Refusal(
    'invalid',
    'not_embedded',
    "EVENT_LOG_URL is set. Back up and restore a cluster with its databases' own tools, then run `countersign pause --restored-from`.",
  );
}

export interface BackupOptions {
  readonly out: string;
  /** Where a copy of the master key is kept, apart from the backup. */
  readonly keyFile?: string;
  readonly includeKey?: boolean;
}

const isWithin = (folder: string, path: string): boolean => (resolve(path) + sep).startsWith(resolve(folder) + sep);

/** A list in the data folder is lost with it. One that ERASURE_LIST has put elsewhere needs no copy. */
const needsErasureCopy = (settings: Settings): boolean => isWithin(settings.values.DATA_DIR, erasureListFile(settings));

/** Where the backup's master keys go. Nowhere if they come from the environment, and so outlive the data folder. */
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

export async function backUp(settings: Settings, options: BackupOptions): Promise<Manifest> {
  requireEmbedded(settings);
  await closeStores(await openStores(settings));
  const keyCopy = keyCopyOf(settings, options);
  const heldBefore = heldMasterKeys(settings);
  const masterKeys = loadMasterKeys(settings);
  claimEmptyFolder(options.out);
  const [files, archive] = [embeddedFiles(settings), requireArchiveStore(settings)];
  const erasureCopy = await withServices(settings, async (services) => {
    await services.get(Shredder).completeList();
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

export interface RestoreOptions extends ErasureListChoice {
  readonly from: string;
  readonly keyFile?: string;
  /** Sandbox books that are newer than the backup's, as a real provider's would be. */
  readonly sandbox?: string;
}

export interface Restored extends Manifest, Reapplied {
  /** The erasure lists that it went by. */
  readonly applied: readonly string[];
}

/** The master keys that the backup needs and the environment does not give. */
function keysToInstall({ values }: Settings, { from, keyFile }: RestoreOptions, manifest: Manifest): string[] {
  const { MASTER_KEY, MASTER_KEY_OTHER } = values;
  const named = keyFile === undefined ? [] : readKeyFile(keyFile);
  if (!named) throw new Refusal('invalid', 'master_key_missing', `There is no ${keyFile ?? ''}.`);
  const fromFiles = [...named, ...(readKeyFile(join(from, INCLUDED_KEY)) ?? [])];
  const offered = MASTER_KEY === undefined ? fromFiles : [MASTER_KEY, MASTER_KEY_OTHER ?? MASTER_KEY];
  const needed = manifest.masterKeyIds.map((id) => {
    const key = offered.find((candidate) => masterKeyId(candidate) === id);
    if (key !== undefined) return key;
    const remedy = MASTER_KEY === undefined ? 'Give its file as --key-file.' : 'MASTER_KEY is set to another key.';
    throw new Refusal('invalid', 'master_key_missing', `This backup needs master key ${id}. ${remedy}`);
  });
  return MASTER_KEY === undefined ? needed : [];
}

/** The restored service keeps a copy beside the backup too, so that the same backup can be restored after a second loss. */
async function continueErasureCopy(
  settings: Settings,
  { from }: RestoreOptions,
  { erasureCopy }: Manifest,
): Promise<string | undefined> {
  if (!needsErasureCopy(settings)) return undefined;
  // A backup is often mounted read-only, which must not stop the restore. The command says when there is no copy.
  const copy = await withServices(settings, (services) => keepErasureCopy(services, from)).catch(() => undefined);
  if (copy !== undefined && erasureCopy !== undefined) noteSuccessor(erasureCopy, copy);
  return copy;
}

/** Into an empty data folder. The log is moved in last, already paused, so a crash leaves nothing that could serve. */
export async function restore(settings: Settings, options: RestoreOptions, origin: Origin): Promise<Restored> {
  requireEmbedded(settings);
  const { DATA_DIR } = settings.values;
  const manifest = readManifest(options.from);
  const keys = keysToInstall(settings, options, manifest);
  const applied = erasureListsToApply(settings, options, manifest);
  claimEmptyFolder(DATA_DIR);
  const staging = join(DATA_DIR, 'restoring');
  const staged = new Settings({ ...settings.environment, DATA_DIR: staging });
  const files = embeddedFiles(staged);
  const archive = requireArchiveStore(staged);
  mkdirSync(staging, { mode: 0o700 });
  try {
    if (keys.length > 0) writeKeyFile(masterKeyFile(staged), keys, 'replace');
    await unpackBackup(options.from, manifest, files, archive);
    if (options.sandbox !== undefined) {
      rmSync(files.sandbox);
      snapshot(options.sandbox, files.sandbox);
    }
    const dates = new BackupDates(Date.parse(manifest.takenAt));
    await verifyFiles(files, archive, loadMasterKeys(staged), dates);
    const reapplied = await withServices(staged, async (services) => {
      if (options.erasures === undefined) await requireNewest(services.get(ErasureList), applied);
      // Reading a stream that is dated ahead corrects its clock.
      for (const stream of dates.streamsAheadOf(Date.now())) await services.get(Ledger).read(stream, () => undefined);
      await services.get(Operations).recordRestore(dates.restoreAt(Date.now()), origin);
      return services.get(Shredder).reapply(applied, origin);
    });
    const others = readdirSync(staging).filter((name) => name !== EMBEDDED_FILES.log);
    for (const name of [...others, EMBEDDED_FILES.log]) moveDurably(join(staging, name), join(DATA_DIR, name));
    if (manifest.erasureList !== undefined) noteSuccessor(manifest.erasureList, erasureListFile(settings));
    return { ...manifest, ...reapplied, applied, erasureCopy: await continueErasureCopy(settings, options, manifest) };
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
