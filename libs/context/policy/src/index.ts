export { MovePolicy, PublishDefaultPolicy, PublishPolicy } from './commands/policies.js';
export { type Change, diff, isSame } from './domain/diff.js';
export { invalidPolicy, movePolicy, noCandidate, noPolicy, type PolicyMove } from './domain/moves.js';
export type { BacktestStream, DecisionComparison, PastCommit, PolicyTester } from './domain/policy-tester.js';
export { restoringFacts, restoringPolicy } from './domain/restoring.js';
export { isInRollout, type Rollout, type RolloutTarget } from './domain/rollout.js';
export {
  type PolicyKind,
  policySlice,
  PolicyVersion,
  publishDefaultPolicy,
  publishPolicy,
  type VersionEvent,
} from './domain/versions.js';
export { PolicyModule } from './policy.module.js';
export {
  latestStatus,
  type PastVersion,
  PolicyHistory,
  type StatusChange,
  VERSION_STATUSES,
  type VersionStatus,
} from './queries/history.js';
export { Policies } from './queries/policies.js';
