export { BUNDLE_FILES, writeBundle } from './bundle-writer.js';
export { type Checkpoint, openCheckpoint, openHeldCheckpoint, signCheckpoint } from './checkpoint.js';
export { headerLine, type ProvableCommit } from './entry.js';
export { Fault, nameOf } from './fault.js';
export { MAX_ITEM_BYTES, readSmallFile } from './files.js';
export {
  consistencyRanges,
  Frontier,
  inclusionRanges,
  leafHash,
  nodeHash,
  provesConsistency,
  provesInclusion,
  type Range,
  rootOf,
  splitOf,
  type TreeHead,
} from './merkle.js';
export { SigningKey, VerifierKey } from './note.js';
export { type Receipt, type VerifiedReceipt, verifyReceipt } from './receipt.js';
export { signStatement, type Statement } from './statement.js';
export { type VerifiedBundle, verifyBundle } from './verify-bundle.js';
