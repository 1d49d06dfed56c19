import { type Command, Option } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const action = lazyActions(() => import('../actions/keys.js'));

export function addKeyCommands(program: Command): void {
  const json = (): Option => new Option('--json', 'print JSON');
  program
    .command('init')
    .description('create a deployment, and print its first API keys, once')
    .addOption(dataOption())
    .addOption(json())
    .action(action('init'));
  const keys = program.command('keys').description('manage API keys without the HTTP API');
  keys
    .command('create')
    .description('issue a key of any role, and print it once')
    .requiredOption('--role <role>', 'admin, app, orchestrator, finance, auditor or reviewer')
    .requiredOption('--name <name>', 'who or what holds it')
    .addOption(dataOption())
    .addOption(json())
    .action(action('create'));
  keys.command('list').description('list keys').addOption(dataOption()).action(action('list'));
  keys.command('revoke').description('revoke a key').argument('<id>').addOption(dataOption()).action(action('revoke'));
}
