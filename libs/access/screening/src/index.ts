export { LabelItem, ReviewLabel } from './commands/labels.js';
export { DeclareGivenValues, type Screening, ScreenOutput } from './commands/output.js';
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
export { filesUnder, itemsOf } from './files/items.js';
export type { RestrictedValues } from './fingerprints/fingerprinter.js';
export { TaskFingerprints } from './fingerprints/task-fingerprints.js';
export { ForgetTasksJob } from './jobs.js';
export { modelEnvironment, openModel } from './model/configured-model.js';
export { LocalModel } from './model/local-model.js';
export { ScreeningRules } from './policy-schema.js';
export { type ItemView, Labels } from './queries/labels.js';
export { ScreeningModule } from './screening.module.js';
