import { join } from 'node:path';
import { Deployment, DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { ErasureModule } from '#oversight/erasure';
import { NotaryModule } from '#oversight/notary';
import { PaymentsModule } from '#spending/payments';
import { ProvidersModule } from '#spending/providers';
import { Admission } from './admission.js';
import { RetryFailedJobsHandler } from './commands/jobs.js';
import { SetRateLimitHandler } from './commands/rate-limits.js';
import { ResumeServiceHandler } from './commands/resume.js';
import { rateLimitsSlice, setRateLimit } from './domain/rate-limits.js';
import { Health } from './queries/health.js';
import { Intake } from './intake.js';
import { Jobs } from './jobs.js';
import { LastSeenFile, LastSeenStore } from './restoring/last-seen.js';
import { LossWatch } from './restoring/loss-watch.js';
import { ProviderActivity } from './restoring/provider-activity.js';
import { RestoreComparison } from './queries/restore-comparison.js';
import { Metrics } from './telemetry/metrics.js';

@Feature({
  imports: [DirectoryModule, ErasureModule, IdentityModule, NotaryModule, PaymentsModule, ProvidersModule],
  slices: [rateLimitsSlice],
  deciders: [setRateLimit],
  handlers: [ResumeServiceHandler, SetRateLimitHandler, RetryFailedJobsHandler],
  providers: [
    {
      provide: LastSeenStore,
      inject: [Settings, Deployment],
      useFactory: (settings: Settings, deployment: Deployment) =>
        new LastSeenFile(join(settings.values.DATA_DIR, `last-seen-${deployment.id}.json`)),
    },
    Admission,
    Health,
    Intake,
    Jobs,
    LossWatch,
    Metrics,
    ProviderActivity,
    RestoreComparison,
  ],
  exports: [Admission, Health, Intake, Jobs],
})
export class OperationsModule {}
