import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { ErasureModule, ErasureRules } from '#oversight/erasure';
import { AccessExpiry } from './jobs/access-expiry.js';
import { ArchiveJob } from './archiving.js';
import { expiryUnder } from './domain/expiry.js';
import { PaymentExpiry } from './queries/dormant-users.js';
import { retentionEnvironment, RetentionPeriods } from './retention-periods.js';

@Feature({
  imports: [DirectoryModule, ErasureModule],
  decidersFrom: [(features) => [expiryUnder(new ErasureRules(features.all('erasure')))]],
  jobs: [ArchiveJob, AccessExpiry, PaymentExpiry],
  providers: [fromSettings(RetentionPeriods, retentionEnvironment)],
})
export class RetentionModule {}
