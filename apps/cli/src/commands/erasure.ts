import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import type { Reapplied } from '#oversight/erasure';
import { dataOption, type DeploymentFlags, inDeployment, operator, print } from '../deployment.js';

export function addErasureCommands(program: Command): void {
  const erasure = program.command('erasure').description('erase users, and export what is held about them');
  const add = (name: string, description: string): Command =>
    erasure.command(name).description(description).addOption(dataOption());
  add('request', 'erase a user for good, now or as soon as nothing stands in the way')
    .argument('<user>', "the host's id for the user")
    .requiredOption('--yes', 'confirm that this cannot be undone')
    .action((userId: string, flags: DeploymentFlags) => show(userId, flags, 'request'));
  add('status', "show how far a user's erasure has got")
    .argument('<user>', "the host's id for the user")
    .action((userId: string, flags: DeploymentFlags) => show(userId, flags, 'status'));
  add('export', 'print everything that is held about a user, as JSON')
    .argument('<user>', "the host's id for the user")
    .action(exportUser);
  add('list', 'print the erasure list, to keep apart from backups').action(list);
  add('apply', 'erase again everyone on an erasure list').argument('<file>', 'the list').action(apply);
}

async function show(userId: string, flags: DeploymentFlags, action: 'request' | 'status'): Promise<void> {
  const [{ Erasures }, { Users }, origin] = await Promise.all([
    import('#oversight/erasure'),
    import('#context/directory'),
    operator(),
  ]);
  const { pseudonym, status, reasons } = await inDeployment(flags, async (services) => {
    const [erasures, userKey] = [services.get(Erasures), await services.get(Users).lastKeyOf(userId)];
    return action === 'request' ? erasures.request(userKey, {}, origin) : erasures.status(userKey);
  });
  print(`${pseudonym}  ${status}`, ...reasons.map(({ code, id = '' }) => `  waits for ${code} ${id}`.trimEnd()));
}

async function exportUser(userId: string, flags: DeploymentFlags): Promise<void> {
  const [{ UserExport }, { Users }, origin] = await Promise.all([
    import('#oversight/erasure'),
    import('#context/directory'),
    operator(),
  ]);
  await inDeployment(flags, async (services) => {
    const { userKey } = await services.get(Users).byId(userId);
    await pipeline(await services.get(UserExport).open(userKey, {}, origin), process.stdout, { end: false });
  });
}

async function list(flags: DeploymentFlags): Promise<void> {
  const { Shredder } = await import('#oversight/erasure');
  await inDeployment(flags, (services) => pipeline(services.get(Shredder).lines(), process.stdout, { end: false }));
}

async function apply(file: string, flags: DeploymentFlags): Promise<void> {
  const [{ Shredder }, origin] = await Promise.all([import('#oversight/erasure'), operator()]);
  print(
    describeReapplied(await inDeployment(flags, (services) => services.get(Shredder).reapply([file], origin)), [file]),
  );
}

export function withoutErasuresOption(): Option {
  return new Option('--without-erasures', 'go on although there is no erasure list').conflicts('erasures');
}

export function describeReapplied({ known, reapplied }: Reapplied, files: readonly string[]): string {
  const count = `Erased ${reapplied} user${reapplied === 1 ? '' : 's'} again, of ${known} known to have been erased`;
  return files.length === 0
    ? `${count}. No erasure list was read, so users who were erased after the backup may be back: run \`countersign erasure apply FILE\`.`
    : `${count}, going by ${files.join(' and ')}.`;
}
