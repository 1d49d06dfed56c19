export * from './admission.js';
export * from './health.js';
export * from './intake.js';
export * from './options.js';
export { BackupDates } from './restoring/backup-dates.js';
export * from './restoring/last-seen.js';
export * from './restoring/log-witness.js';
export * from './restoring/loss-watch.js';
export * from './restoring/witnessed-ledger.js';
export type { RecordFiles } from './restoring/provider-activity.js';
export * from './restoring/resumption.js';
export * from './storage/backup.js';
export * from './storage/files.js';
export * from './storage/sqlite-files.js';
export * from './storage/verify.js';
export * from './telemetry/metrics.js';
export * from './telemetry/observed-ledger.js';
export * from './telemetry/open-spans.js';
export * from './telemetry/tracing.js';

import type { Type } from '@nestjs/common';
import type { Slice } from '#ledger';
import { Admission } from './admission.js';
import { rateLimitsSlice } from './domain/rate-limits.js';
import { Health } from './health.js';
import { Intake } from './intake.js';
import { LossWatch } from './restoring/loss-watch.js';
import { ProviderActivity } from './restoring/provider-activity.js';
import { Resumption } from './restoring/resumption.js';
import { Metrics } from './telemetry/metrics.js';

export const operationsSlices: Slice[] = [rateLimitsSlice];

export const operationsServices: Type[] = [Admission, Health, Intake, LossWatch, Metrics, ProviderActivity, Resumption];
