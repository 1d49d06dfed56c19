import { pipeline } from 'node:stream/promises';
import { CommandBus } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { Vault } from '#core/vault';
import {
  erasedUsers,
  ErasureList,
  Erasures,
  type ErasureView,
  ExportUserData,
  ReapplyErasures,
  RequestErasure,
} from '#oversight/erasure';
import { type DeploymentFlags, inDeployment, operator, print, send } from '../deployment.js';
import { describeReapplied } from '../erasure-report.js';

export async function request(userId: string, flags: DeploymentFlags): Promise<void> {
  const erasure = await inDeployment(flags, async (services) => {
    const userKey = await services.get(Users).lastKeyOf(userId);
    return services.get(CommandBus).execute(new RequestErasure({ userKey }, await operator()));
  });
  printErasure(erasure);
}

export async function status(userId: string, flags: DeploymentFlags): Promise<void> {
  printErasure(
    await inDeployment(flags, async (services) =>
      services.get(Erasures).status(await services.get(Users).lastKeyOf(userId)),
    ),
  );
}

function printErasure({ pseudonym, status, reasons }: ErasureView): void {
  print(`${pseudonym}  ${status}`, ...reasons.map(({ code, id = '' }) => `  waits for ${code} ${id}`.trimEnd()));
}

export function exportUser(userId: string, flags: DeploymentFlags): Promise<void> {
  return inDeployment(flags, async (services) => {
    const { userKey } = await services.get(Users).byId(userId);
    const content = await services.get(CommandBus).execute(new ExportUserData({ userKey }, await operator()));
    await pipeline(content, process.stdout, { end: false });
  });
}

/** Prints the list from the vault's tombstones, which know of every process's erasures. */
export function list(flags: DeploymentFlags): Promise<void> {
  return inDeployment(flags, (services) => {
    async function* lines(): AsyncGenerator<string> {
      for await (const erased of erasedUsers(services.get(Vault))) yield services.get(ErasureList).lineOf(erased);
    }
    return pipeline(lines, process.stdout, { end: false });
  });
}

export async function apply(file: string, flags: DeploymentFlags): Promise<void> {
  print(describeReapplied(await send(flags, new ReapplyErasures({ lists: [file] }, await operator())), [file]));
}
