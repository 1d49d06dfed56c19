import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Checkpoint, VerifiedBundle, VerifiedReceipt, VerifierKey } from '#core/proofs';
import { Refusal } from '#core/refusal';
import { dataOption, type DeploymentFlags, inDeployment, print } from '../deployment.js';

interface HeldFlags {
  readonly checkpoint?: readonly string[];
}

interface VerifyFlags extends HeldFlags {
  readonly key: string;
  readonly json?: boolean;
}

function heldOption(): Option {
  return new Option('--checkpoint <file>', 'an earlier checkpoint that the log must extend; may be repeated').argParser(
    (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
  );
}

export function addProofCommands(audit: Command): void {
  audit
    .command('key')
    .description('print the public key that checkpoints, bundles and receipts are verified with')
    .addOption(dataOption())
    .action(printKey);
  audit
    .command('checkpoint')
    .description('print a signed checkpoint of the whole log, for an auditor to keep')
    .addOption(dataOption())
    .action(printCheckpoint);
  audit
    .command('export')
    .description('write the log, up to its head, as a bundle that verifies offline')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--user <id>', "only this user's stream")
    .addOption(heldOption())
    .addOption(dataOption())
    .action(exportBundle);
  audit
    .command('receipt')
    .description('print a receipt that verifies offline')
    .argument('<id>', 'of a payment, a mandate, a consent request or a grant')
    .addOption(heldOption())
    .addOption(dataOption())
    .action(printReceipt);
  audit
    .command('verify')
    .description('check a bundle or a receipt offline; exits 0 only if it is intact')
    .argument('<path>', "a bundle's folder, or a receipt's file")
    .requiredOption('--key <key>', 'the public key, a file that holds it, or - for standard input')
    .addOption(heldOption())
    .option('--json', 'print JSON')
    .action(verify);
}

async function readHeld({ checkpoint = [] }: HeldFlags, key: VerifierKey): Promise<Checkpoint[]> {
  const [{ openHeldCheckpoint }, { readGiven }] = await Promise.all([
    import('#core/proofs'),
    import('../given-text.js'),
  ]);
  return Promise.all(checkpoint.map(async (file) => openHeldCheckpoint(await readGiven(file), key, file)));
}

async function printKey(flags: DeploymentFlags): Promise<void> {
  const { Notary } = await import('#oversight/notary');
  print((await inDeployment(flags, (services) => services.get(Notary).key())).verifier.toString());
}

async function printCheckpoint(flags: DeploymentFlags): Promise<void> {
  const { Exports } = await import('#oversight/notary');
  const { checkpoint } = await inDeployment(flags, (services) => services.get(Exports).signHead());
  process.stdout.write(checkpoint.note);
}

async function exportBundle(flags: DeploymentFlags & HeldFlags & { out: string; user?: string }): Promise<void> {
  const [{ Exports, Notary }, { Users }, { EventLog }, { userStream }, { claimEmptyFolder }] = await Promise.all([
    import('#oversight/notary'),
    import('#context/directory'),
    import('#core/event-log'),
    import('#core/ledger'),
    import('#oversight/operations'),
  ]);
  const { out: folder, user } = flags;
  const bundle = await inDeployment(flags, async (services) => {
    const held = await readHeld(flags, (await services.get(Notary).key()).verifier);
    // An erased user is still found, until the id is given to another.
    const stream = user === undefined ? undefined : userStream(await services.get(Users).lastKeyOf(user));
    if (stream !== undefined && (await services.get(EventLog).read(stream, 0, 1)).length === 0)
      throw new Refusal('not_found', 'user_not_found', 'The log has no such user.');
    claimEmptyFolder(folder);
    return services.get(Exports).write({ folder, stream, held });
  });
  print(`Exported ${contentsOf(bundle)} to ${folder}.`);
}

async function printReceipt(id: string, flags: DeploymentFlags & HeldFlags): Promise<void> {
  const { Notary, Receipts } = await import('#oversight/notary');
  const receipt = await inDeployment(flags, async (services) => {
    const held = await readHeld(flags, (await services.get(Notary).key()).verifier);
    return services.get(Receipts).of(
      id,
      'read',
      held.map(({ size }) => size),
    );
  });
  print(JSON.stringify(receipt, undefined, 2));
}

async function verify(path: string, flags: VerifyFlags): Promise<void> {
  const { Fault, verifyBundle, verifyReceipt, VerifierKey } = await import('#core/proofs');
  if (path.endsWith('.jsonl'))
    throw new Refusal('invalid', 'not_a_bundle', "Give the bundle's folder, and not one of its files.");
  const { isReadable, readGiven } = await import('../given-text.js');
  const key = VerifierKey.parse(isReadable(flags.key) ? await readGiven(flags.key) : flags.key);
  try {
    const held = await readHeld(flags, key);
    const verified = statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? verifyBundle(path, key, held)
      : verifyReceipt(await readGiven(path), key, held);
    if (flags.json) print(JSON.stringify({ intact: true, ...verified }));
    else print(...describe(verified), ...describeTrust(verified.checkpoint, held));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (flags.json)
      print(JSON.stringify({ intact: false, code: error.code, message: error.message, ...error.details }));
    else process.stderr.write(`NOT INTACT. ${error.message}\n`);
    process.exitCode = 1;
  }
}

function contentsOf({ commits, events, streams, stream }: VerifiedBundle): string {
  return `${events} events in ${commits} commits of ${stream ?? `${streams} streams`}`;
}

function describe(verified: VerifiedBundle | VerifiedReceipt): string[] {
  if (!('subject' in verified)) return [`Intact: ${contentsOf(verified)}.`];
  const lines = verified.commits.map(({ body }) => {
    const [context, ...events] = body.split('\n').map((line) => JSON.parse(line) as { at: number; type: string });
    return `  ${new Date(context?.at ?? 0).toISOString()}  ${events.map(({ type }) => type).join(', ')}`;
  });
  return [`Intact: the receipt for ${verified.subject}.`, ...lines];
}

function describeTrust({ origin, size }: Checkpoint, held: readonly Checkpoint[]): string[] {
  const extended = held.map((earlier) => `It extends your checkpoint of ${earlier.size} commits.`);
  const advice =
    'Keep its checkpoint. Given as --checkpoint next time, it shows a rewrite even by the holder of the key.';
  return [`Signed for ${origin}, at ${size} commits.`, ...(held.length > 0 ? extended : [advice])];
}
