export { BacktestProgram, BacktestRunner, type BacktestThreadData } from './backtest-runner.js';
export { backtest, type BacktestPlan, type BacktestReport, type BacktestScope, scoped } from './backtest.js';
export { BacktestModule } from './backtest.module.js';
export type { AffectedUser, ChangedDecision, Shift } from './change-summary.js';
export { ApplyPolicyDraft, RollBackPolicy, StagePolicy, TakePolicyStep } from './commands/policy-changes.js';
export { parseDraft } from './drafts.js';
export {
  type DraftReview,
  type PolicyStatus,
  PolicyVersions,
  type TurnView,
  type VersionDetail,
  type VersionView,
} from './queries/policy-versions.js';
export { TRIED_KINDS, type TriedKind } from './trials.js';
