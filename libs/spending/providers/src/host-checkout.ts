import type { ProviderDescriptor } from './descriptor.js';
import type { Route } from './provider.js';

/** The host's own checkout. It has no adapter, because it calls us and we never call it. */
export const EXTERNAL_PROVIDER = 'external';
export const EXTERNAL_ROUTE: Route = { provider: EXTERNAL_PROVIDER, account: 'host', method: 'checkout' };
export const EXTERNAL_ACCOUNT = { name: EXTERNAL_PROVIDER, account: EXTERNAL_ROUTE.account, sandbox: false };

/** WeChat Pay has no adapter either, so its bills can only be those of the host's checkout. */
export const HOST_CHECKOUT: ProviderDescriptor = { name: EXTERNAL_PROVIDER, statementFormats: ['wechatpay'] };
