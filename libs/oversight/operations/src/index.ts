export { Admission, type RateLimit } from './admission.js';
export { RetryFailedJobs } from './commands/jobs.js';
export { SetRateLimit } from './commands/rate-limits.js';
export { type ResumeOptions, ResumeService, ResumeServiceHandler } from './commands/resume.js';
export { Intake } from './intake.js';
export { Jobs } from './jobs.js';
export { OperationsModule } from './operations.module.js';
export { MAX_PER_SECOND, operationsEnvironment, OperationsOptions } from './options.js';
export {
  Health,
  type HealthReport,
  type ProjectionHealth,
  type ReadinessCondition,
  type StoreHealth,
  type UnknownOutcomes,
} from './queries/health.js';
export { type Comparison, type Difference, RestoreComparison } from './queries/restore-comparison.js';
export { CLOCK_MARGIN_MS } from './restoring/differences.js';
export { type LastSeen, LastSeenStore } from './restoring/last-seen.js';
export { LogWitness } from './restoring/log-witness.js';
export { LossWatch } from './restoring/loss-watch.js';
export type { RecordFiles } from './restoring/provider-activity.js';
export { WitnessedLedger } from './restoring/witnessed-ledger.js';
export { startLogging } from './telemetry/logging.js';
export { Metrics, METRICS_CONTENT_TYPE } from './telemetry/metrics.js';
export { ObservedLedger } from './telemetry/observed-ledger.js';
export { openSpans } from './telemetry/open-spans.js';
export { Tracing } from './telemetry/tracing.js';
