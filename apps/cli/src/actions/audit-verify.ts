import { statSync } from 'node:fs';
import {
  type Checkpoint,
  Fault,
  openHeldCheckpoint,
  type VerifiedBundle,
  type VerifiedReceipt,
  VerifierKey,
  verifyBundle,
  verifyReceipt,
} from '#core/proofs';
import { Refusal } from '#core/refusal';
import { print } from '../deployment.js';
import { isReadable, readGiven } from '../given-text.js';

// Apart from the other audit actions, because verifying needs no deployment and so should load no service.

export interface HeldFlags {
  readonly checkpoint?: readonly string[];
}

interface VerifyFlags extends HeldFlags {
  readonly key: string;
  readonly json?: boolean;
}

export async function readHeld({ checkpoint = [] }: HeldFlags, key: VerifierKey): Promise<Checkpoint[]> {
  return Promise.all(checkpoint.map(async (file) => openHeldCheckpoint(await readGiven(file), key, file)));
}

export async function verify(path: string, flags: VerifyFlags): Promise<void> {
  if (path.endsWith('.jsonl'))
    throw new Refusal('invalid', 'not_a_bundle', "Give the bundle's folder, and not one of its files.");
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

export function contentsOf({ commits, events, streams, stream }: VerifiedBundle): string {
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
