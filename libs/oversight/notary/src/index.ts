export { CheckpointStore, type CheckpointView, viewOfCheckpoint } from './checkpoint-store.js';
export { Exports } from './exports.js';
export { LogCheck, VERIFICATION_STATUSES, type VerificationStatus } from './log-check.js';
export { Notary } from './notary.js';
export { NotaryModule } from './notary.module.js';
export {
  type ConsistencyQuery,
  type ConsistencyView,
  type InclusionQuery,
  type InclusionView,
  Proofs,
} from './proofs.js';
export { Receipts } from './receipts.js';
