import { stripeEnvironment } from '../src/stripe/options.js';
import { StripeProvider } from '../src/stripe/stripe-provider.js';
import type { ChargeOrder } from '../src/provider.js';
import { chargeOrder, Executor } from './orders.js';
import { movableTime, readAll } from './provider-contract.js';
import { StripeDouble } from './stripe-double.js';

export const ROUTE = { provider: 'stripe', account: 'acct_double_test', method: 'pm_visa', customer: 'cus_1' };

// Importing this file gives each test a new double, and an adapter that talks to it.
export let double: StripeDouble, provider: StripeProvider, executor: Executor;
export const pass = movableTime();

export const configured = (changes = {}) =>
  new StripeProvider(stripeEnvironment.parse({ ...double.environment(), ...changes }));
export const order = (changes: Partial<ChargeOrder> = {}) => chargeOrder(ROUTE, 'USD', changes);
export const paidWith = (method: string) => order({ route: { ...ROUTE, method } });
export const news = () => readAll(provider, double.takeDeliveries());
export const statuses = () => double.account.intents.map(({ status }) => status);

beforeEach(async () => {
  double = await new StripeDouble().start();
  provider = configured();
  executor = new Executor(provider);
});
afterEach(() => double.stop());
