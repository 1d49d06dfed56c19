import { type Command, Option } from 'commander';
import type { KeyRole } from '#context/identity';
import { Refusal } from '#core/refusal';
import { dataOption, type DeploymentFlags, inDeployment, operator, print, send, settingsFrom } from '../deployment.js';

type Flags = DeploymentFlags & { readonly json?: boolean };

export function addKeyCommands(program: Command): void {
  const json = (): Option => new Option('--json', 'print JSON');
  program
    .command('init')
    .description('create a deployment, and print its first API keys, once')
    .addOption(dataOption())
    .addOption(json())
    .action(init);
  const keys = program.command('keys').description('manage API keys without the HTTP API');
  keys
    .command('create')
    .description('issue a key of any role, and print it once')
    .requiredOption('--role <role>', 'admin, app, orchestrator, finance, auditor or reviewer')
    .requiredOption('--name <name>', 'who or what holds it')
    .addOption(dataOption())
    .addOption(json())
    .action(create);
  keys.command('list').description('list keys').addOption(dataOption()).action(list);
  keys.command('revoke').description('revoke a key').argument('<id>').addOption(dataOption()).action(revoke);
}

async function initialise(flags: DeploymentFlags): Promise<Record<KeyRole, string>> {
  const [{ createMasterKey }, { withServices }, { IssueFirstKeys }, { CommandBus }] = await Promise.all([
    import('#core/stores'),
    import('#server'),
    import('#context/identity'),
    import('@nestjs/cqrs'),
  ]);
  const settings = await settingsFrom(flags);
  createMasterKey(settings);
  const command = new IssueFirstKeys({}, await operator());
  return withServices(settings, (services) => services.get(CommandBus).execute(command), { create: true });
}

async function init(flags: Flags): Promise<void> {
  const keys = await initialise(flags);
  if (flags.json) print(JSON.stringify({ keys }));
  else
    print(
      'These keys are shown only now. Store them safely.',
      '',
      ...Object.entries(keys).map(([role, key]) => `${role.padEnd(13)}${key}`),
    );
}

async function create(flags: Flags & { role: string; name: string }): Promise<void> {
  const { IssueKey, KEY_ROLES } = await import('#context/identity');
  const role = KEY_ROLES.find((known) => known === flags.role);
  if (!role) throw new Refusal('invalid', 'unknown_role', `--role must be one of ${KEY_ROLES.join(', ')}.`);
  const issued = await send(flags, new IssueKey({ role, name: flags.name }, await operator()));
  print(flags.json ? JSON.stringify(issued) : `${issued.id}  ${issued.key}`);
}

async function list(flags: Flags): Promise<void> {
  const { ApiKeys } = await import('#context/identity');
  const keys = await inDeployment(flags, (services) => Promise.resolve([...services.get(ApiKeys).list()]));
  print(
    ...keys.map(
      ({ id, role, name, revokedAt }) =>
        `${id}  ${role.padEnd(13)}${revokedAt === undefined ? 'active ' : 'revoked'}  ${name}`,
    ),
  );
}

async function revoke(id: string, flags: Flags): Promise<void> {
  const { RevokeKey } = await import('#context/identity');
  await send({ ...flags, stops: true }, new RevokeKey({ id }, await operator()));
  print(`Revoked ${id}.`);
}
