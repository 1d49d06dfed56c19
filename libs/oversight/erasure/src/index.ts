export {
  ERASURE_STATUSES,
  type ErasureFacts,
  ErasureRules,
  erasureStatus,
  type ErasureStatus,
  type OwnRequest,
} from './domain/erasure.js';
export { ErasureList, type Listed } from './erasure-list.js';
export { ErasureModule } from './erasure.module.js';
export { type ErasureFilter, type ErasureReason, Erasures, type ErasureView } from './erasures.js';
export { HOLD_STATUSES, type HoldFilter, type HoldStatus, type HoldView, LegalHolds } from './legal-holds.js';
export { ErasureListKeeper } from './list-keeper.js';
export { erasureListFile } from './list-location.js';
export { type Reapplied, Shredder } from './shredder.js';
export { UserExport } from './user-export.js';
