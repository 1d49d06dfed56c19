import { type Command, Option } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';
import { withoutErasuresOption } from './erasure.js';

const action = lazyActions(() => import('../actions/storage.js'));

export function addStorageCommands(program: Command): void {
  program
    .command('backup')
    .description('take a verified backup of a data folder, while it is being served or not')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--key-file <file>', 'keep a copy of the master key there, apart from the backup')
    .addOption(new Option('--include-key', 'put the master key in the backup').conflicts('keyFile'))
    .addOption(dataOption())
    .action(action('backup'));
  program
    .command('restore')
    .description('restore a backup into an empty data folder, paused')
    .argument('<backup>', "the backup's folder")
    .option('--key-file <file>', 'the copy of the master key')
    .option('--sandbox <file>', "a sandbox.db that survived, to use instead of the backup's")
    .option('--erasures <file>', 'the erasure list (default: ERASURE_LIST, or where it was at the backup)')
    .addOption(withoutErasuresOption())
    .addOption(dataOption())
    .action(action('restoreFrom'));
  const masterKey = program.command('master-key').description("manage the key that wraps the vault's keys");
  masterKey
    .command('status')
    .description('show which master keys are in use')
    .addOption(dataOption())
    .action(action('status'));
  masterKey
    .command('rotate')
    .description('rewrap every key under MASTER_KEY, or without it under a new master.key')
    .addOption(dataOption())
    .action(action('rotate'));
  program
    .command('log')
    .description('work on the event log')
    .command('copy')
    .description('move a data folder to the cluster that EVENT_LOG_URL and DATABASE_URL name')
    .addOption(dataOption())
    .action(action('copy'));
}
