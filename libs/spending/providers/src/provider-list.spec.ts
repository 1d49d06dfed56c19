import { billZoneOf, descriptorOf, providerOfFormat, PROVIDERS } from './provider-list.js';

it('names each provider once', () => {
  expect(PROVIDERS.map(({ name }) => descriptorOf(name))).toEqual(PROVIDERS);
});

it.each([
  ['stripe', 'stripe'],
  ['alipay_trade', 'alipay'],
  ['alipay_signcustomer', 'alipay'],
  ['wechatpay', 'external'],
  ['csv', undefined],
])('takes a statement of the format %s to be from %s', (format, provider) => {
  expect(providerOfFormat(format)).toBe(provider);
});

it('dates bills in UTC, unless their provider names another zone', () => {
  expect(['alipay', 'sandbox'].map(billZoneOf)).toEqual(['Asia/Shanghai', 'UTC']);
});

it("does not take the tests' STRIPE_MOCK_BIN for a setting of Stripe", () => {
  const owners = (variable: string) => PROVIDERS.filter(({ setup }) => setup?.ownsVariable(variable));
  expect(owners('STRIPE_SECRET_KEY')).toEqual([descriptorOf('stripe')]);
  expect(owners('STRIPE_MOCK_BIN')).toEqual([]);
});
