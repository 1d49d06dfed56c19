import {
  type CheckpointView,
  type ConsistencyQuery,
  type ConsistencyView,
  type InclusionQuery,
  type InclusionView,
  VERIFICATION_STATUSES,
  type VerificationStatus,
} from '#oversight/notary';
import type { ProvableCommit, Receipt } from '#core/proofs';
import { id, integer, Optional, Required } from '#core/validation';
import { Always, Nullable, Sometimes } from '../http/replies.js';

const treeSize = integer(1, Number.MAX_SAFE_INTEGER);

export class InclusionProofQuery implements InclusionQuery {
  @Required(id, 'As the audit trail gives it.') stream!: string;
  @Required(integer(0, Number.MAX_SAFE_INTEGER), "Of the commit's first event.") revision!: number;
  @Optional(treeSize, 'By default, that of a checkpoint which covers the commit.') treeSize?: number;
}

export class ConsistencyProofQuery implements ConsistencyQuery {
  @Required(treeSize, 'The tree size of the checkpoint that you hold.') from!: number;
  @Optional(treeSize, 'By default, the whole log.') to?: number;
}

export class ReceiptQuery {
  @Optional(treeSize, 'The tree size of a checkpoint that you hold, to get a proof that the log extends it.')
  since?: number;
}

export class AuditKey {
  @Always('string', 'A signed-note verifier key: name, id and Ed25519 public key.') key!: string;
}

export class LogCheckpoint implements CheckpointView {
  @Always('string', 'It changes with each restore.') origin!: string;
  @Always('integer', 'The number of commits covered.') treeSize!: number;
  @Always('string', 'In hexadecimal.') rootHash!: string;
  @Always('time') signedAt!: string;
  @Always('boolean', 'A restore lost commits that it covers, so the log no longer extends it.') lostInRestore!: boolean;
  @Always('string', 'The signed note. Only this is evidence.') note!: string;
}

export class InclusionProof implements InclusionView {
  @Always('integer', "The commit's place in the global order, from 0.") index!: number;
  @Always('string') commitHash!: string;
  @Always('string') leafHash!: string;
  @Always('integer') treeSize!: number;
  @Always('string') rootHash!: string;
  @Always({ list: 'string' }, 'As in RFC 9162, in hexadecimal.') proof!: string[];
  @Sometimes(LogCheckpoint, 'When the latest has this tree size.') checkpoint?: LogCheckpoint;
}

export class ConsistencyProof implements ConsistencyView {
  @Always('integer') from!: number;
  @Always('integer') to!: number;
  @Always({ list: 'string' }, 'As in RFC 9162, in hexadecimal.') proof!: string[];
  @Sometimes(LogCheckpoint, 'When the latest has the tree size `to`.') checkpoint?: LogCheckpoint;
}

export class LogVerification implements VerificationStatus {
  @Always(VERIFICATION_STATUSES, 'Nothing is signed while it is `diverged`.') status!: VerificationStatus['status'];
  @Nullable('string', 'What is wrong, and where.') fault!: string | null;
  @Nullable('time', 'When the log was last seen to extend the latest checkpoint.') checkedAt!: string | null;
  @Always('integer', 'How many commits the last full pass hashed again.') verifiedCommits!: number;
  @Nullable('time', 'When that pass ended.') verifiedAt!: string | null;
  @Nullable(LogCheckpoint, 'The latest.') checkpoint!: LogCheckpoint | null;
}

class ProvenCommit implements ProvableCommit {
  @Always('integer') index!: number;
  @Always('integer') format!: number;
  @Always('string') stream!: string;
  @Always('integer') revision!: number;
  @Always('integer') eventCount!: number;
  @Always('string') previousHash!: string;
  @Always('string') hash!: string;
  @Always('string', 'As stored: JSON lines, the context and then the events. Personal content stays sealed.')
  body!: string;
  @Always({ list: 'string' }) proof!: string[];
}

export class SignedReceipt implements Receipt {
  @Always('string') subject!: string;
  @Always('string', 'A signed note.') checkpoint!: string;
  @Always('string', 'A signed note, which says that no commit is left out.') statement!: string;
  @Always({ list: ProvenCommit }) commits!: ProvenCommit[];
}
