import { toIso } from '#core/time';
import { Jobs } from '#oversight/operations';
import { type DeploymentFlags, inDeployment, print } from '../deployment.js';

async function withJobs<Result>(flags: DeploymentFlags, work: (jobs: Jobs) => Promise<Result>): Promise<Result> {
  return inDeployment(flags, (services) => work(services.get(Jobs)));
}

export async function listFailed(flags: DeploymentFlags & { json?: boolean }): Promise<void> {
  const failed = await withJobs(flags, (jobs) => jobs.failed());
  const items = failed.map((failure) => ({ ...failure, failedAt: toIso(failure.failedAt) }));
  if (flags.json) print(JSON.stringify({ items }));
  else if (items.length === 0) print('No job has failed.');
  else print(...items.map(({ job, id, failedAt, reason }) => `${job}  ${id}  ${failedAt}  ${JSON.stringify(reason)}`));
}

export async function retry(job: string | undefined, id: string | undefined, flags: DeploymentFlags): Promise<void> {
  print(`Jobs queued again: ${await withJobs(flags, (all) => all.retry({ job, id }))}.`);
}
