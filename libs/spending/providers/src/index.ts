export { announceProviders } from './configured-providers.js';
export type { Eligibility, References } from './eligibility.js';
export { EXTERNAL_ACCOUNT, EXTERNAL_PROVIDER, EXTERNAL_ROUTE } from './host-checkout.js';
export { checkMerchantAccounts } from './merchant-accounts.js';
export {
  type ChargeNews,
  type DisputeNews,
  MAX_NEWS_BYTES,
  type News,
  type NewsHeaders,
  type RefundNews,
} from './news.js';
export { billZoneOf, descriptorOf, providerOfFormat, PROVIDERS } from './provider-list.js';
export type {
  Cancelled,
  ChargeOrder,
  ChargeOutcome,
  Failed,
  Provider,
  ProviderOutcome,
  Purchase,
  RefundOrder,
  Route,
  Succeeded,
  TransferOutcome,
  Unknown,
} from './provider.js';
export { ProvidersModule } from './providers.module.js';
export type { Activity, ListedRecord, ProviderRecord, RecordQuery, Records } from './records.js';
export { Providers } from './registry.js';
export { SandboxBooks } from './sandbox/sandbox-books.js';
export { SANDBOX_ROUTE } from './sandbox/sandbox-provider.js';
