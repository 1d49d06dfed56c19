import { AlipayProvider } from '../src/alipay/alipay-provider.js';
import { StripeProvider } from '../src/stripe/stripe-provider.js';
import * as providers from '../src/index.js';

jest.mock('stripe', () => {
  throw new Error('SDK loaded');
});
jest.mock('alipay-sdk', () => {
  throw new Error('SDK loaded');
});

// Under Jest, an index loads a file only when one of its exports is read.
Object.values(providers);

const baseUrl = 'http://127.0.0.1:1';

it.each([
  new StripeProvider({ accountId: 'acct_1', secretKey: 'sk_test_1', webhookSecrets: [], returnUrl: baseUrl, baseUrl }),
  new AlipayProvider({ appId: '1', privateKey: '', alipayPublicKey: '', baseUrl }),
])('loads the SDK of $name only when it is first needed', async (provider) => {
  expect(provider.checkAmount({ amountMinor: 1990, currency: 'CNY' })).toBeUndefined();
  await expect(provider.readNews(Buffer.alloc(0), {})).rejects.toThrow('SDK loaded');
});
