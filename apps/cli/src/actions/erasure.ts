import { pipeline } from 'node:stream/promises';
import { Users } from '#context/directory';
import { Erasures, Shredder, UserExport } from '#oversight/erasure';
import { type DeploymentFlags, inDeployment, operator, print } from '../deployment.js';
import { describeReapplied } from '../erasure-report.js';

export const request = (userId: string, flags: DeploymentFlags): Promise<void> => show(userId, flags, 'request');
export const status = (userId: string, flags: DeploymentFlags): Promise<void> => show(userId, flags, 'status');

async function show(userId: string, flags: DeploymentFlags, action: 'request' | 'status'): Promise<void> {
  const origin = await operator();
  const { pseudonym, status, reasons } = await inDeployment(flags, async (services) => {
    const [erasures, userKey] = [services.get(Erasures), await services.get(Users).lastKeyOf(userId)];
    return action === 'request' ? erasures.request(userKey, {}, origin) : erasures.status(userKey);
  });
  print(`${pseudonym}  ${status}`, ...reasons.map(({ code, id = '' }) => `  waits for ${code} ${id}`.trimEnd()));
}

export async function exportUser(userId: string, flags: DeploymentFlags): Promise<void> {
  const origin = await operator();
  await inDeployment(flags, async (services) => {
    const { userKey } = await services.get(Users).byId(userId);
    await pipeline(await services.get(UserExport).open(userKey, {}, origin), process.stdout, { end: false });
  });
}

export async function list(flags: DeploymentFlags): Promise<void> {
  await inDeployment(flags, (services) => pipeline(services.get(Shredder).lines(), process.stdout, { end: false }));
}

export async function apply(file: string, flags: DeploymentFlags): Promise<void> {
  const origin = await operator();
  print(
    describeReapplied(await inDeployment(flags, (services) => services.get(Shredder).reapply([file], origin)), [file]),
  );
}
