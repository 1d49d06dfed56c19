import { CommandBus } from '@nestjs/cqrs';
import { ApiKeys, IssueFirstKeys, IssueKey, KEY_ROLES, RevokeKey } from '#context/identity';
import { Refusal } from '#core/refusal';
import { createMasterKey } from '#core/stores';
import { withServices } from '#server';
import { type DeploymentFlags, inDeployment, operator, print, send, settingsFrom } from '../deployment.js';

type Flags = DeploymentFlags & { readonly json?: boolean };

export async function init(flags: Flags): Promise<void> {
  const settings = await settingsFrom(flags);
  createMasterKey(settings);
  const command = new IssueFirstKeys({}, await operator());
  const keys = await withServices(settings, (services) => services.get(CommandBus).execute(command), { create: true });
  const lines = Object.entries(keys).map(([role, key]) => `${role.padEnd(13)}${key}`);
  if (flags.json) print(JSON.stringify({ keys }));
  else print('These keys are shown only now. Store them safely.', '', ...lines);
}

export async function create(flags: Flags & { role: string; name: string }): Promise<void> {
  const role = KEY_ROLES.find((known) => known === flags.role);
  if (!role) throw new Refusal('invalid', 'unknown_role', `--role must be one of ${KEY_ROLES.join(', ')}.`);
  const issued = await send(flags, new IssueKey({ role, name: flags.name }, await operator()));
  print(flags.json ? JSON.stringify(issued) : `${issued.id}  ${issued.key}`);
}

export async function list(flags: Flags): Promise<void> {
  const keys = await inDeployment(flags, (services) => Promise.resolve([...services.get(ApiKeys).list()]));
  for (const { id, role, name, revokedAt } of keys)
    print(`${id}  ${role.padEnd(13)}${revokedAt === undefined ? 'active ' : 'revoked'}  ${name}`);
}

export async function revoke(id: string, flags: Flags): Promise<void> {
  await send({ ...flags, stops: true }, new RevokeKey({ id }, await operator()));
  print(`Revoked ${id}.`);
}
