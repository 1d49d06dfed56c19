import type { Command } from 'commander';
import type { Jobs } from '#server';
import { dataOption, type DeploymentFlags, inDeployment, print } from '../deployment.js';

export function addJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('work with the job queues in Redis');
  jobs
    .command('failed')
    .description('list the jobs that have used up their attempts')
    .addOption(dataOption())
    .option('--json', 'print JSON')
    .action(listFailed);
  jobs
    .command('retry')
    .description('try failed jobs again now')
    .argument('[job]', 'only this kind, such as settlement')
    .argument('[id]', 'only this one')
    .addOption(dataOption())
    .action(async (job: string | undefined, id: string | undefined, flags: DeploymentFlags) => {
      print(`Jobs queued again: ${await withJobs(flags, (all) => all.retry({ job, id }))}.`);
    });
}

async function withJobs<Result>(flags: DeploymentFlags, work: (jobs: Jobs) => Promise<Result>): Promise<Result> {
  const { Jobs } = await import('#server');
  return inDeployment(flags, (services) => work(services.get(Jobs)));
}

async function listFailed(flags: DeploymentFlags & { json?: boolean }): Promise<void> {
  const { toIso } = await import('#core/time');
  const failed = await withJobs(flags, (jobs) => jobs.failed());
  const items = failed.map((failure) => ({ ...failure, failedAt: toIso(failure.failedAt) }));
  if (flags.json) print(JSON.stringify({ items }));
  else if (items.length === 0) print('No job has failed.');
  else print(...items.map(({ job, id, failedAt, reason }) => `${job}  ${id}  ${failedAt}  ${JSON.stringify(reason)}`));
}
