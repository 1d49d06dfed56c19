import { loadMasterKeys, masterKeyFile, rotateMasterKey, withVault } from '#core/stores';
import { masterKeyUse } from '#core/vault';
import { backUp, type BackupOptions, moveToCluster, restore, type RestoreOptions } from '#oversight/backups';
import { erasureListFile } from '#oversight/erasure';
import { FEATURES, withServices } from '#server';
import { type DeploymentFlags, operator, print, settingsFrom } from '../deployment.js';
import { describeReapplied } from '../erasure-report.js';

const PROGRESS_EVERY_COMMITS = 50_000;

export async function backup(flags: DeploymentFlags & BackupOptions): Promise<void> {
  const manifest = await backUp(await settingsFrom(flags), flags, withServices);
  const { commits, users, masterKeyIds, erasureList = '', erasureCopy } = manifest;
  const kept = flags.keyFile === undefined ? 'Keep MASTER_KEY' : `Keep ${flags.keyFile} off this machine,`;
  print(
    `Backed up and verified ${commits} commits and ${users} users in ${flags.out}.`,
    flags.includeKey
      ? "It includes the master key: whoever holds it can read users' words."
      : `It cannot be restored without master key ${masterKeyIds.join(' and ')}. ${kept} apart from it.`,
    `A restore also needs the erasure list as it is by then. The service keeps it up to date in ${erasureCopy ?? erasureList}.`,
  );
}

export async function restoreFrom(from: string, flags: DeploymentFlags & Omit<RestoreOptions, 'from'>): Promise<void> {
  const settings = await settingsFrom(flags);
  const list = erasureListFile(settings);
  const restored = await restore(settings, { ...flags, from }, await operator(), withServices);
  print(
    `Restored and verified ${restored.commits} commits, as of ${restored.takenAt}.`,
    describeReapplied(restored, restored.applied),
    ...(restored.applied.includes(list)
      ? []
      : [`From now on the list is ${list}. Give it as --erasures when you restore any backup taken before now.`]),
    restored.erasureCopy === undefined
      ? 'No copy of it is kept beside this backup.'
      : `The service keeps a copy of it up to date in ${restored.erasureCopy}.`,
    'The service is paused, and its sessions and standing permissions are void. Next, run `countersign compare`.',
  );
}

export async function status(flags: DeploymentFlags): Promise<void> {
  const settings = await settingsFrom(flags);
  const use = await withVault(settings, masterKeyUse);
  const held = loadMasterKeys(settings);
  print(...[...use].map(([id, count]) => `${id}  wraps ${count} keys${held.holds(id) ? '' : ', and is missing here'}`));
}

export async function rotate(flags: DeploymentFlags): Promise<void> {
  const settings = await settingsFrom(flags);
  const { masterKeyId, rewrapped } = await withVault(settings, (vault) => rotateMasterKey(settings, vault));
  print(
    `Rewrapped ${rewrapped} keys. Every key is now under master key ${masterKeyId}.`,
    'Earlier backups still need the old key. Take a new backup, and renew any copy of the key that you keep.',
  );
}

export async function copy(flags: DeploymentFlags): Promise<void> {
  const settings = await settingsFrom(flags);
  const { commits, users } = await moveToCluster(settings, FEATURES, ({ verified }) => {
    if (verified % PROGRESS_EVERY_COMMITS === 0) process.stderr.write(`${verified} commits so far\n`);
  });
  print(`Moved and verified ${commits} commits and ${users} users. The data folder will not be served again.`);
  if (settings.values.MASTER_KEY === undefined)
    print(`Give every instance the key in ${masterKeyFile(settings)} as MASTER_KEY.`);
}
