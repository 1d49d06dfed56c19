export { type ErasureSubject, RequestErasure, WithdrawErasure } from './commands/erasure.js';
export { ExportUserData } from './commands/export.js';
export { PlaceLegalHold, ReleaseLegalHold } from './commands/legal-holds.js';
export { ReapplyErasures, ReapplyLostErasures } from './commands/reapply.js';
export { type Reapplied, Shredder } from './commands/shredder.js';
export {
  ERASURE_STATUSES,
  type ErasureFacts,
  ErasureRules,
  type ErasureStatus,
  erasureStatus,
} from './domain/erasure.js';
export { type ErasedUser, erasedUsers, ErasureList } from './erasure-list.js';
export { ErasureModule } from './erasure.module.js';
export { ErasureListKeeper } from './list-keeper.js';
export { erasureListFile } from './list-location.js';
export { type ErasureFilter, type ErasureReason, Erasures, type ErasureView } from './queries/erasures.js';
export { HOLD_STATUSES, type HoldFilter, type HoldStatus, type HoldView, LegalHolds } from './queries/legal-holds.js';
