import { z } from 'zod';
import { type Checkpoint, notExtended } from './checkpoint.js';
import { Fault } from './fault.js';
import { parseJson } from './files.js';
import { provesConsistency } from './merkle.js';
import type { SigningKey, VerifierKey } from './note.js';

// Inclusion proofs show that commits are in the log, and not that none was left out. A statement signs for that.

const common = {
  /** The origin of the checkpoint that the statement goes with. */
  origin: z.string(),
  size: z.number(),
  root: z.string(),
  /** Consistency proofs from the earlier checkpoints that were asked for. */
  extends: z.array(z.object({ size: z.number(), proof: z.array(z.string()) })),
};

const SCHEMAS = {
  'stream head': z.object({ ...common, stream: z.string(), nextRevision: z.number(), hash: z.string() }),
  receipt: z.object({ ...common, subject: z.string(), hashes: z.array(z.string()) }),
};

type Kind = keyof typeof SCHEMAS;

export type Statement<Of extends Kind = Kind> = z.output<(typeof SCHEMAS)[Of]>;

/** The second line is no number, so that no statement can pass for a checkpoint. */
export function signStatement<Of extends Kind>(key: SigningKey, kind: Of, statement: Statement<Of>): string {
  return key.sign(`countersign/1 ${kind}\n${JSON.stringify(statement)}\n`);
}

export function openStatement<Of extends Kind>(
  note: string,
  key: VerifierKey,
  kind: Of,
  checkpoint: Checkpoint,
): Statement<Of> {
  const what = `The ${kind} statement`;
  const [title, json = ''] = key.open(note, what, { alone: true }).split('\n');
  if (title !== `countersign/1 ${kind}`) throw new Fault('unreadable', `${what} is a note of another kind.`);
  const statement = parseJson<Statement>(json, SCHEMAS[kind], what);
  if ((['origin', 'size', 'root'] as const).some((field) => statement[field] !== checkpoint[field]))
    throw new Fault('root_mismatch', `${what} was made for another checkpoint.`);
  return statement as Statement<Of>;
}

export function requireExtends(statement: Statement, signed: Checkpoint, held: readonly Checkpoint[]): void {
  let agreed = 0;
  for (const earlier of held.toSorted((a, b) => a.size - b.size)) {
    const proof = earlier.size >= signed.size ? [] : statement.extends.find(({ size }) => size === earlier.size)?.proof;
    if (!proof) {
      throw new Fault(
        'consistency_unproven',
        `This holds only part of the log, and no proof from your checkpoint of ${earlier.size} commits. Ask for it again, naming that checkpoint.`,
      );
    }
    if (!provesConsistency(earlier, signed, proof)) throw notExtended(earlier, signed, agreed);
    agreed = earlier.size;
  }
}
