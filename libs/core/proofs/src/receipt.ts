import { z } from 'zod';
import { type Checkpoint, openCheckpoint } from './checkpoint.js';
import { type ProvableCommit, hasItsHash, requireIncluded, STREAM_PATTERN } from './entry.js';
import { Fault, faultAt } from './fault.js';
import { parseJson } from './files.js';
import { HASH_PATTERN } from './merkle.js';
import type { VerifierKey } from './note.js';
import { openStatement, requireExtends } from './statement.js';

/** Every commit about one payment or consent, with all that verifying them offline needs but the key. */
export interface Receipt {
  readonly subject: string;
  readonly checkpoint: string;
  readonly statement: string;
  readonly commits: readonly ProvableCommit[];
}

export interface VerifiedReceipt {
  readonly subject: string;
  readonly checkpoint: Checkpoint;
  readonly commits: readonly ProvableCommit[];
}

const count = z.int().min(0);
const hash = z.string().regex(HASH_PATTERN);

// Strict, because a reader would take an added field for part of what was verified.
const envelope = z.strictObject({
  subject: z.string(),
  checkpoint: z.string(),
  statement: z.string(),
  commits: z.custom<unknown[]>(Array.isArray),
});
const entry = z.strictObject({
  index: count,
  format: count,
  stream: z.string().regex(STREAM_PATTERN),
  revision: count,
  eventCount: count,
  previousHash: hash,
  hash,
  // Half a surrogate pair would be hashed as U+FFFD, and so could stand in for it.
  body: z.string().refine((body) => !/\p{Cs}/u.test(body)),
  proof: z.custom<unknown[]>((proof) => Array.isArray(proof) && proof.length <= 64).pipe(z.array(hash)),
});

/** Throws a `Fault` unless the JSON text is an intact receipt that extends the `held` checkpoints. */
export function verifyReceipt(json: string, key: VerifierKey, held: readonly Checkpoint[] = []): VerifiedReceipt {
  const receipt = parseJson(json, envelope, 'The receipt');
  const checkpoint = openCheckpoint(receipt.checkpoint, key, 'The checkpoint', { alone: true });
  const statement = openStatement(receipt.statement, key, 'receipt', checkpoint);
  const { subject, hashes } = statement;
  if (receipt.subject !== subject) throw new Fault('bad_signature', `The receipt was signed for ${subject}.`);
  if (receipt.commits.length !== hashes.length) {
    throw new Fault(
      receipt.commits.length < hashes.length ? 'commit_dropped' : 'commit_inserted',
      `The receipt was signed for ${hashes.length} commits, and holds ${receipt.commits.length}.`,
    );
  }
  const commits = receipt.commits.map((value, ordinal) => {
    const commit = entry.safeParse(value).data;
    if (!commit) throw new Fault('unreadable', `The receipt is malformed at commits.${ordinal}.`);
    if (!hasItsHash(commit, commit.body)) throw faultAt('commit_changed', commit, 'was changed');
    if (commit.hash !== hashes[ordinal]) {
      throw hashes.includes(commit.hash)
        ? faultAt('commit_reordered', commit, 'is out of order')
        : faultAt('commit_changed', commit, 'is not one that the receipt was signed for');
    }
    requireIncluded(commit, checkpoint, commit);
    return commit;
  });
  requireExtends(statement, checkpoint, held);
  return { subject, checkpoint, commits };
}
