export { FINDING_TYPES } from './domain/findings.js';
export { assess, WAITING_REASONS } from './domain/labelling.js';
export {
  ACTIONS,
  type Category,
  type Label,
  LABELS,
  SCREENING_POLICY,
  type ScreeningPolicy,
  TOP_LEVEL,
} from './domain/policy.js';
export { type Layer, LAYERS } from './domain/verdict.js';
export type { Given } from './given/fingerprints.js';
export { ForgetTasksJob, TaskMemory } from './given/task-memory.js';
export { type ItemView, Labels } from './labels/labels.js';
export { filesUnder, itemsOf } from './labels/sources.js';
export { modelEnvironment, openModel } from './model/configured-model.js';
export { LocalModel } from './model/local-model.js';
export { OutputGate, type Screening } from './output-gate.js';
export { ScreeningRules } from './policy-schema.js';
export { ScreeningModule } from './screening.module.js';
