import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { ErasureModule, ErasureRules } from '#oversight/erasure';
import { ExpireUserHandler } from './commands/expiry.js';
import { AccessExpiry } from './jobs/access-expiry.js';
import { expiryUnder } from './domain/expiry.js';
import { ArchiveJob } from './jobs/archive.js';
import { PaymentExpiry } from './jobs/payment-expiry.js';
import { DormantUsers } from './queries/dormant-users.js';
import { retentionEnvironment, RetentionPeriods } from './retention-periods.js';

@Feature({
  imports: [DirectoryModule, ErasureModule],
  decidersFrom: [(features) => [expiryUnder(new ErasureRules(features.all('erasure')))]],
  jobs: [ArchiveJob, AccessExpiry, PaymentExpiry],
  handlers: [ExpireUserHandler],
  providers: [DormantUsers, fromSettings(RetentionPeriods, retentionEnvironment)],
})
export class RetentionModule {}
