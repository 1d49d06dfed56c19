import { Users } from '#context/directory';
import { EventLog } from '#core/event-log';
import { userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { claimEmptyFolder } from '#core/stores';
import { BundleExporter, Notary, Receipts } from '#oversight/notary';
import { type DeploymentFlags, inDeployment, print } from '../deployment.js';
import { contentsOf, type HeldFlags, readHeld } from './audit-verify.js';

export async function printKey(flags: DeploymentFlags): Promise<void> {
  print((await inDeployment(flags, (services) => services.get(Notary).key())).verifier.toString());
}

export async function printCheckpoint(flags: DeploymentFlags): Promise<void> {
  const { checkpoint } = await inDeployment(flags, (services) => services.get(BundleExporter).signHead());
  process.stdout.write(checkpoint.note);
}

export async function exportBundle(flags: DeploymentFlags & HeldFlags & { out: string; user?: string }): Promise<void> {
  const { out: folder, user } = flags;
  const bundle = await inDeployment(flags, async (services) => {
    const held = await readHeld(flags, (await services.get(Notary).key()).verifier);
    // An erased user is still found, until the id is given to another.
    const stream = user === undefined ? undefined : userStream(await services.get(Users).lastKeyOf(user));
    if (stream !== undefined && (await services.get(EventLog).read(stream, 0, 1)).length === 0)
      throw new Refusal('not_found', 'user_not_found', 'The log has no such user.');
    claimEmptyFolder(folder);
    return services.get(BundleExporter).write({ folder, stream, held });
  });
  print(`Exported ${contentsOf(bundle)} to ${folder}.`);
}

export async function printReceipt(id: string, flags: DeploymentFlags & HeldFlags): Promise<void> {
  const receipt = await inDeployment(flags, async (services) => {
    const held = await readHeld(flags, (await services.get(Notary).key()).verifier);
    const sizes = held.map(({ size }) => size);
    return services.get(Receipts).of(id, 'read', sizes);
  });
  print(JSON.stringify(receipt, undefined, 2));
}
