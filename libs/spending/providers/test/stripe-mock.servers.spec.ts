import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { StripeProvider } from '../src/stripe/stripe-provider.js';
import { stripeEnvironment } from '../src/stripe/options.js';
import type { Call } from './http-double.js';
import { chargeOrder, Executor, refundOrder } from './orders.js';
import { readAll } from './provider-contract.js';
import { StripeDouble } from './stripe-double.js';

// stripe-mock keeps no state, so it cannot lead the adapter down its paths. The double does, and each request that it
// saw is then sent to stripe-mock, which checks it against Stripe's OpenAPI description.
let mock: ChildProcess | undefined, mockUrl: string, double: StripeDouble;

async function listening(child: ChildProcess) {
  await once(child, 'spawn');
  for await (const line of createInterface(child.stdout!)) {
    const address = /Listening for HTTP at address: (127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return `http://${address}`;
  }
  throw new Error('stripe-mock ended before it listened.');
}

async function replay({ method, url, body }: Pick<Call, 'method' | 'url' | 'body'>) {
  const headers = { authorization: 'Bearer sk_test_mock', 'content-type': 'application/x-www-form-urlencoded' };
  const response = await fetch(mockUrl + url.pathname + url.search, { method, headers, body: body || undefined });
  const { error } = (await response.json()) as { error?: { message: string } };
  return { request: `${method} ${url.pathname}${url.search} ${body}`, status: response.status, error };
}

beforeAll(async () => {
  double = await new StripeDouble().start();
  const loopback = ['-http-addr', '127.0.0.1:0', '-https-addr', '127.0.0.1:0'];
  mock = spawn(process.env.STRIPE_MOCK_BIN ?? 'stripe-mock', loopback, { stdio: ['ignore', 'pipe', 'inherit'] });
  mockUrl = await listening(mock);
  mock.stdout!.resume();
});

afterAll(async () => {
  mock?.kill();
  await double.stop();
});

it('accepts every kind of request that the adapter makes', async () => {
  const provider = new StripeProvider(stripeEnvironment.parse(double.environment()));
  const executor = new Executor(provider);
  const route = { provider: 'stripe', account: provider.account, customer: 'cus_1', destination: 'acct_shop' };
  const order = (method: string) => chargeOrder({ ...route, method }, 'USD');

  const charge = await executor.paid(order('pm_visa'));
  await executor.charge(order('pm_declined'));
  await executor.charge(order('pm_authenticate'));
  await executor.cancel(order('pm_visa'));
  const refund = refundOrder(charge, 500);
  await provider.refund(refund);
  await provider.lookUp({ ...refund, providerRef: double.account.refunds[0]!.id });
  await executor.charge(chargeOrder({ ...route, method: 'pm_visa', destination: 'acct_abroad' }, 'USD'));
  await provider.transfer({ transferId: 'out', amountMinor: 500, charge });
  await provider.transfer({ transferId: 'back', amountMinor: 500, reverses: 'original', charge });
  await provider.disputesOf(charge);
  await provider.pollNews().next();
  double.account.openDispute(charge.providerRef);
  await readAll(provider, double.takeDeliveries());
  await provider.list({ kind: 'charge', from: 0, to: Date.now(), cursor: double.account.charges[0]!.id });
  await provider.list({ kind: 'refund', from: 0, to: Date.now() });

  const routes = double.calls.map(({ method, url }) => `${method} ${url.pathname.replace(/\w+_[0-9a-f]{24}/, ':id')}`);
  expect([...new Set(routes)].sort()).toEqual([
    'GET /v1/charges',
    'GET /v1/disputes',
    'GET /v1/disputes/:id',
    'GET /v1/events',
    'GET /v1/payment_intents',
    'GET /v1/payment_intents/:id',
    'GET /v1/refunds',
    'GET /v1/refunds/:id',
    'GET /v1/transfers',
    'GET /v1/transfers/:id',
    'GET /v1/transfers/:id/reversals',
    'POST /v1/payment_intents',
    'POST /v1/payment_intents/:id/cancel',
    'POST /v1/payment_intents/:id/confirm',
    'POST /v1/refunds',
    'POST /v1/transfers',
    'POST /v1/transfers/:id/reversals',
  ]);
  const replies = await Promise.all(double.calls.map(replay));
  expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
});

it('refuses a parameter that Stripe does not know', async () => {
  const url = new URL('/v1/refunds', mockUrl);
  expect((await replay({ method: 'POST', url, body: 'reverse_transfers=true' })).status).toBe(400);
});

it("reads the replies that Stripe's description gives", async () => {
  const provider = new StripeProvider(stripeEnvironment.parse({ ...double.environment(), STRIPE_BASE_URL: mockUrl }));
  const order = chargeOrder(
    { provider: 'stripe', account: provider.account, customer: 'cus_1', method: 'pm_1' },
    'USD',
  );
  expect(await provider.charge(order)).toEqual({ status: 'prepared', providerRef: expect.stringMatching(/^pi_/) });
  const refund = await provider.refund(refundOrder({ ...order, providerRef: 'pi_1' }, 500));
  expect(refund).toEqual({ status: 'succeeded', providerRef: expect.stringMatching(/^re_/) });
  const { items } = await provider.list({ kind: 'refund', from: 0, to: Date.now() });
  expect(items).toMatchObject([{ currency: 'USD', amountMinor: expect.any(Number), createdAt: expect.any(Number) }]);
});
