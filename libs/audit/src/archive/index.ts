export * from './access-expiry.js';
export * from './payment-expiry.js';
export * from './retention-periods.js';
