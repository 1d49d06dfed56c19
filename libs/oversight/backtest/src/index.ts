export { backtest, type BacktestPlan, type BacktestReport, type BacktestScope, scoped } from './backtest.js';
export { BacktestModule } from './backtest.module.js';
export { parseDraft } from './drafts.js';
export {
  type DraftReview,
  PolicyDesk,
  type PolicyStatus,
  type TurnView,
  type VersionDetail,
  type VersionView,
} from './policy-desk.js';
export type { AffectedUser, ChangedDecision, Shift } from './tally.js';
export { TRIED_KINDS, type TriedKind } from './trials.js';
