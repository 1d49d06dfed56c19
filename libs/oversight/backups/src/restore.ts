import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CommandBus } from '@nestjs/cqrs';
import { ErasureList, erasureListFile, type Reapplied, ReapplyErasures } from '#oversight/erasure';
import { RecordRestore } from '#context/directory';
import { Ledger, type Origin } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import {
  claimEmptyFolder,
  EMBEDDED_FILES,
  loadMasterKeys,
  masterKeyFile,
  moveDurably,
  readKeyFile,
  requireArchiveStore,
  writeKeyFile,
} from '#core/stores';
import { masterKeyId } from '#core/vault';
import {
  type ErasureListChoice,
  erasureListsToApply,
  keepErasureCopy,
  noteSuccessor,
  requireNewest,
} from './erasure-lists.js';
import { BackupDates } from './backup-dates.js';
import { INCLUDED_KEY, type Manifest, readManifest, unpackBackup, verifyFiles } from './backup-folder.js';
import { embeddedFiles, needsErasureCopy, requireEmbedded, type WithServices } from './data-folder.js';
import { snapshot } from './sqlite-files.js';

export interface RestoreOptions extends ErasureListChoice {
  readonly from: string;
  readonly keyFile?: string;
  /** Sandbox books that are newer than the backup's, as a real provider's would be. */
  readonly sandbox?: string;
}

export interface Restored extends Manifest, Reapplied {
  /** The erasure lists that the restore applied. */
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
  withServices: WithServices,
): Promise<string | undefined> {
  if (!needsErasureCopy(settings)) return undefined;
  // A backup is often mounted read-only, which must not stop the restore. The command says when there is no copy.
  const copy = await withServices(settings, (services) => keepErasureCopy(services, from)).catch(() => undefined);
  if (copy !== undefined && erasureCopy !== undefined) noteSuccessor(erasureCopy, copy);
  return copy;
}

/** Restores into an empty data folder. The log is moved in last, already paused, so a crash leaves nothing that could serve. */
export async function restore(
  settings: Settings,
  options: RestoreOptions,
  origin: Origin,
  withServices: WithServices,
): Promise<Restored> {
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
      await services.get(CommandBus).execute(new RecordRestore(dates.restoreAt(Date.now()), origin));
      return services.get(CommandBus).execute(new ReapplyErasures({ lists: applied }, origin));
    });
    const others = readdirSync(staging).filter((name) => name !== EMBEDDED_FILES.log);
    for (const name of [...others, EMBEDDED_FILES.log]) moveDurably(join(staging, name), join(DATA_DIR, name));
    if (manifest.erasureList !== undefined) noteSuccessor(manifest.erasureList, erasureListFile(settings));
    return {
      ...manifest,
      ...reapplied,
      applied,
      erasureCopy: await continueErasureCopy(settings, options, manifest, withServices),
    };
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
