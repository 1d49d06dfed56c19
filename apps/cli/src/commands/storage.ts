import { type Command, Option } from 'commander';
import type { BackupOptions, RestoreOptions } from '#server';
import { dataOption, type DeploymentFlags, operator, print, settingsFrom } from '../deployment.js';
import { describeReapplied, withoutErasuresOption } from './erasure.js';

const PROGRESS_EVERY_COMMITS = 50_000;

export function addStorageCommands(program: Command): void {
  program
    .command('backup')
    .description('take a verified backup of a data folder, while it is being served or not')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--key-file <file>', 'keep a copy of the master key there, apart from the backup')
    .addOption(new Option('--include-key', 'put the master key in the backup').conflicts('keyFile'))
    .addOption(dataOption())
    .action(backup);
  program
    .command('restore')
    .description('restore a backup into an empty data folder, paused')
    .argument('<backup>', "the backup's folder")
    .option('--key-file <file>', 'the copy of the master key')
    .option('--sandbox <file>', "a sandbox.db that survived, to use instead of the backup's")
    .option('--erasures <file>', 'the erasure list (default: ERASURE_LIST, or where it was at the backup)')
    .addOption(withoutErasuresOption())
    .addOption(dataOption())
    .action(restoreFrom);
  const masterKey = program.command('master-key').description("manage the key that wraps the vault's keys");
  masterKey.command('status').description('show which master keys are in use').addOption(dataOption()).action(status);
  masterKey
    .command('rotate')
    .description('rewrap every key under MASTER_KEY, or without it under a new master.key')
    .addOption(dataOption())
    .action(rotate);
  program
    .command('log')
    .description('work on the event log')
    .command('copy')
    .description('move a data folder to the cluster that EVENT_LOG_URL and DATABASE_URL name')
    .addOption(dataOption())
    .action(copy);
}

async function backup(flags: DeploymentFlags & BackupOptions): Promise<void> {
  const { backUp } = await import('#server');
  const {
    commits,
    users,
    masterKeyIds,
    erasureList = '',
    erasureCopy,
  } = await backUp(await settingsFrom(flags), flags);
  const kept = flags.keyFile === undefined ? 'Keep MASTER_KEY' : `Keep ${flags.keyFile} off this machine,`;
  print(
    `Backed up and verified ${commits} commits and ${users} users in ${flags.out}.`,
    flags.includeKey
      ? "It includes the master key: whoever holds it can read users' words."
      : `It cannot be restored without master key ${masterKeyIds.join(' and ')}. ${kept} apart from it.`,
    `A restore also needs the erasure list as it is by then. The service keeps it up to date in ${erasureCopy ?? erasureList}.`,
  );
}

async function restoreFrom(from: string, flags: DeploymentFlags & Omit<RestoreOptions, 'from'>): Promise<void> {
  const [{ restore }, { erasureListFile }] = await Promise.all([import('#server'), import('#oversight/erasure')]);
  const settings = await settingsFrom(flags);
  const list = erasureListFile(settings);
  const restored = await restore(settings, { ...flags, from }, await operator());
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

async function status(flags: DeploymentFlags): Promise<void> {
  const [{ loadMasterKeys, withVault }, { masterKeyUse }] = await Promise.all([
    import('#server'),
    import('#core/vault'),
  ]);
  const settings = await settingsFrom(flags);
  const use = await withVault(settings, masterKeyUse);
  const held = loadMasterKeys(settings);
  print(...[...use].map(([id, count]) => `${id}  wraps ${count} keys${held.holds(id) ? '' : ', and is missing here'}`));
}

async function rotate(flags: DeploymentFlags): Promise<void> {
  const { rotateMasterKey, withVault } = await import('#server');
  const settings = await settingsFrom(flags);
  const { masterKeyId, rewrapped } = await withVault(settings, (vault) => rotateMasterKey(settings, vault));
  print(
    `Rewrapped ${rewrapped} keys. Every key is now under master key ${masterKeyId}.`,
    'Earlier backups still need the old key. Take a new backup, and renew any copy of the key that you keep.',
  );
}

async function copy(flags: DeploymentFlags): Promise<void> {
  const { masterKeyFile, moveToCluster } = await import('#server');
  const settings = await settingsFrom(flags);
  const { commits, users } = await moveToCluster(settings, ({ verified }) => {
    if (verified % PROGRESS_EVERY_COMMITS === 0) process.stderr.write(`${verified} commits so far\n`);
  });
  print(`Moved and verified ${commits} commits and ${users} users. The data folder will not be served again.`);
  if (settings.values.MASTER_KEY === undefined)
    print(`Give every instance the key in ${masterKeyFile(settings)} as MASTER_KEY.`);
}
