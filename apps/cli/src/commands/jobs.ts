import type { Command } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const action = lazyActions(() => import('../actions/jobs.js'));

export function addJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('work with the job queues in Redis');
  jobs
    .command('failed')
    .description('list the jobs that have used up their attempts')
    .addOption(dataOption())
    .option('--json', 'print JSON')
    .action(action('listFailed'));
  jobs
    .command('retry')
    .description('try failed jobs again now')
    .argument('[job]', 'only this kind, such as settlement')
    .argument('[id]', 'only this one')
    .addOption(dataOption())
    .action(action('retry'));
}
