export { AccessExpiry } from './access-expiry.js';
export { archive, archiveStatus, archivingEnvironment, tiered } from './archiving.js';
export { keepFallbackStates } from './fallback-states.js';
export { PaymentExpiry } from './payment-expiry.js';
export { retentionEnvironment } from './retention-periods.js';
export { RetentionModule } from './retention.module.js';
