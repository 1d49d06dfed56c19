export { archive, archiveStatus, archivingEnvironment, tiered } from './archiving.js';
export { keepFallbackStates } from './fallback-states.js';
export { AccessExpiry } from './jobs/access-expiry.js';
export { PaymentExpiry } from './jobs/payment-expiry.js';
export { RetentionModule } from './retention.module.js';
