export { UserExport } from './commands/export.js';
export { type Reapplied, Shredder } from './commands/shredder.js';
export {
  ERASURE_STATUSES,
  type ErasureFacts,
  ErasureRules,
  erasureStatus,
  type ErasureStatus,
  type OwnRequest,
} from './domain/erasure.js';
export { type ErasedUser, ErasureList } from './erasure-list.js';
export { ErasureModule } from './erasure.module.js';
export { ErasureListKeeper } from './list-keeper.js';
export { erasureListFile } from './list-location.js';
export { type ErasureFilter, type ErasureReason, Erasures, type ErasureView } from './queries/erasures.js';
export { HOLD_STATUSES, type HoldFilter, type HoldStatus, type HoldView, LegalHolds } from './queries/legal-holds.js';
