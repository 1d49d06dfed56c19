import { stripeEnvironment } from '../src/stripe/options.js';
import { remoteProviderContract } from './provider-contract.js';
import { configured, double, order, provider } from './stripe-fixture.js';

remoteProviderContract(() => ({
  provider,
  double,
  order,
  decliningMethod: 'pm_declined',
  books: () => double.books(),
}));

describe('settings', () => {
  it.each([
    ['sk_test_1', true, 'acct_double_test'],
    ['rk_test_1', true, 'acct_double_test'],
    ['sk_live_1', false, 'acct_double'],
  ])('with %s, sandbox is %s', (key, sandbox, account) => {
    expect(configured({ STRIPE_SECRET_KEY: key, STRIPE_TIMEOUT_MS: '' })).toMatchObject({ sandbox, account });
  });

  it.each([
    ['STRIPE_SECRET_KEY', 'pk_live_1'],
    ['STRIPE_WEBHOOK_SECRET', ''],
    ['STRIPE_RETURN_URL', undefined],
    ['STRIPE_BASE_URL', 'http://stripe.invalid'],
    ['STRIPE_BASE_URL', 'https://stripe.invalid/v1'],
    ['STRIPE_BASE_URL', 'stripe'],
  ])('names %s when it is %s', (name, value) => {
    const { error } = stripeEnvironment.safeParse({ ...double.environment(), [name]: value });
    expect(error?.issues.map(({ path }) => path[0])).toEqual([name]);
  });
});
