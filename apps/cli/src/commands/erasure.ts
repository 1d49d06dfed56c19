import { type Command, Option } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const action = lazyActions(() => import('../actions/erasure.js'));

export function addErasureCommands(program: Command): void {
  const erasure = program.command('erasure').description('erase users, and export what is held about them');
  const add = (name: string, description: string): Command =>
    erasure.command(name).description(description).addOption(dataOption());
  add('request', 'erase a user for good, now or as soon as nothing stands in the way')
    .argument('<user>', "the host's id for the user")
    .requiredOption('--yes', 'confirm that this cannot be undone')
    .action(action('request'));
  add('status', "show how far a user's erasure has got")
    .argument('<user>', "the host's id for the user")
    .action(action('status'));
  add('export', 'print everything that is held about a user, as JSON')
    .argument('<user>', "the host's id for the user")
    .action(action('exportUser'));
  add('list', 'print the erasure list, to keep apart from backups').action(action('list'));
  add('apply', 'erase again everyone on an erasure list').argument('<file>', 'the list').action(action('apply'));
}

export function withoutErasuresOption(): Option {
  return new Option('--without-erasures', 'go on although there is no erasure list').conflicts('erasures');
}
