import type { Command } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const action = lazyActions(() => import('../actions/projections.js'));

export function addProjectionCommands(program: Command): void {
  const projections = program.command('projections').description('work with the read models');
  projections
    .command('rebuild')
    .description('empty read models and fill them again from the log; the service can stay up')
    .argument('[names...]', 'the models (default: all)')
    .addOption(dataOption())
    .action(action('rebuild'));
  projections
    .command('status')
    .description('show how far each read model has got')
    .addOption(dataOption())
    .action(action('status'));
}
