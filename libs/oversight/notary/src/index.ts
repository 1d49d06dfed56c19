export { BundleExporter } from './bundle-exporter.js';
export { CheckpointStore, type CheckpointView, viewOfCheckpoint } from './checkpoint-store.js';
export { VerifyLogNow } from './commands/verification.js';
export { LogCheck, VERIFICATION_STATUSES, type VerificationStatus } from './log-check.js';
export { Notary } from './notary.js';
export { NotaryModule } from './notary.module.js';
export {
  type ConsistencyQuery,
  type ConsistencyView,
  type InclusionQuery,
  type InclusionView,
  Proofs,
} from './queries/proofs.js';
export { Receipts } from './queries/receipts.js';
