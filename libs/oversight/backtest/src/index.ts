export { BacktestProgram, BacktestRunner, type BacktestThreadData } from './backtest-runner.js';
export { backtest, type BacktestPlan, type BacktestReport, type BacktestScope, scoped } from './backtest.js';
export { BacktestModule } from './backtest.module.js';
export type { AffectedUser, ChangedDecision, Shift } from './change-summary.js';
export { ApplyPolicyDraft, RollBackPolicy, StagePolicy, TakePolicyStep } from './commands/policy-changes.js';
export { parseDraft } from './drafts.js';
export { TRIED_KINDS, type TriedKind } from './policy-testers.js';
export {
  type DraftReview,
  type PolicyStatus,
  PolicyVersions,
  type StatusChangeView,
  type VersionDetail,
  type VersionView,
} from './queries/policy-versions.js';
