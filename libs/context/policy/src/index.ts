export { MovePolicy, PublishDefaultPolicy, PublishPolicy } from './commands/policies.js';
export { type Change, diff, isSame } from './domain/diff.js';
export { invalidPolicy, type Move, movePolicy, noCandidate, noPolicy } from './domain/moves.js';
export type { Comparison, Scene, Stage, Trial } from './domain/rehearsal.js';
export { restoringFacts, restoringPolicy } from './domain/restoring.js';
export { isInRollout, type Party, type Rollout } from './domain/rollout.js';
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
  lastTurn,
  type PastVersion,
  PolicyHistory,
  type Turn,
  VERSION_STATUSES,
  type VersionStatus,
} from './queries/history.js';
export { Policies } from './queries/policies.js';
