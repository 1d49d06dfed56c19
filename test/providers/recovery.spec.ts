import type { PaymentView } from '#payments';
import { HOUR_MS } from '#time';
import { StripeDouble } from '../../libs/providers/test/stripe-double.js';
import { shiftedBy } from '../finance/reconciliation-desk.js';
import { stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { stripePayer } from './payers.js';

jest.setTimeout(90_000);

let stripe: StripeDouble;
let service: Service;
let other: Service | undefined;

beforeEach(async () => {
  stripe = await new StripeDouble().start();
  service = await Service.create({ env: { ...stripe.environment(), STRIPE_TIMEOUT_MS: '60000' } });
  await stockDirectory(service);
});
afterEach(async () => {
  await other?.stop('SIGKILL');
  await service.destroy();
  await stripe.stop();
});

async function startOther(env = {}) {
  other = await new Service(service.data, service.keys, { ...service.env, ...env }).start();
}

const reaches = ({ id }: PaymentView, status: string) =>
  eventually(async () =>
    expect(await other!.call(service.keys.finance, `GET /v1/payments/${id}`)).toMatchObject({ status }),
  );

/** Confirms a payment whose next request of this kind then hangs on its way to or from Stripe. */
async function stall(operation: 'create' | 'charge', what?: 'reply') {
  const payer = await stripePayer(service);
  const payment = await payer.pay(5_000);
  const { reached, release } = stripe.hold(operation, what);
  const reply = payer.tryConfirm(payment).catch(() => undefined);
  await reached;
  return { payment, release, reply };
}

it('charges once when an instance stalls at either step, another recovers, and the keys expire', async () => {
  const stalled = [await stall('create'), await stall('charge')];
  await startOther();
  for (const { payment } of stalled) await reaches(payment, 'executed');

  stripe.expireKeys();
  for (const { release } of stalled) release();
  await Promise.all(stalled.map(({ reply }) => reply));
  // A clean stop waits for the stalled work to end.
  await service.stop();
  expect(stripe.account.intents).toHaveLength(3);
  expect(
    stripe
      .books()
      .map(({ paymentId }) => paymentId)
      .sort(),
  ).toEqual(stalled.map(({ payment }) => payment.id).sort());
});

it('looks up or cancels a stale authorization after an outage, and never charges it anew', async () => {
  const charged = await stall('charge', 'reply');
  const prepared = await stall('charge');
  const unsent = await stall('create');
  await service.stop('SIGKILL');

  await startOther(shiftedBy(HOUR_MS / 2));
  await reaches(charged.payment, 'executed');
  await reaches(prepared.payment, 'cancelled');
  await reaches(unsent.payment, 'cancelled');
  // The dead instance's requests arrive after all.
  for (const { release } of [charged, prepared, unsent]) release();
  await other!.stop();
  expect(stripe.books()).toMatchObject([{ paymentId: charged.payment.id }]);
});
