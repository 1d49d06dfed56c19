import { toIso } from '#core/time';
import { Jobs, RetryFailedJobs } from '#oversight/operations';
import { type DeploymentFlags, inDeployment, operator, print, type ReportFlags, send } from '../deployment.js';

export async function listFailed(flags: ReportFlags): Promise<void> {
  const failed = await inDeployment(flags, (services) => services.get(Jobs).failed());
  const items = failed.map((failure) => ({ ...failure, failedAt: toIso(failure.failedAt) }));
  if (flags.json) print(JSON.stringify({ items }));
  else if (items.length === 0) print('No job has failed.');
  else print(...items.map(({ job, id, failedAt, reason }) => `${job}  ${id}  ${failedAt}  ${JSON.stringify(reason)}`));
}

export async function retry(job: string | undefined, id: string | undefined, flags: DeploymentFlags): Promise<void> {
  print(`Jobs queued again: ${await send(flags, new RetryFailedJobs({ job, id }, await operator()))}.`);
}
