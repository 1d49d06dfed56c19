import type { PaymentView, RefundView } from '#spending/payments';
import { DAY_MS, HOUR_MS } from '#core/time';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { totals } from '../support/books.js';
import { shiftedBy } from '../support/movable-clock.js';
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

it('waits days for a bank debit, and does not count it among the unknown outcomes', async () => {
  const payer = await stripePayer(service, 'pm_processing');
  const payment = await payer.confirm(await payer.pay(5_000));
  await service.stop();
  const asked = () => stripe.calls.filter(({ url }) => url.pathname.includes(payment.providerRef!)).length;
  const before = asked();

  await startOther(shiftedBy(3 * DAY_MS));
  await eventually(() => expect(asked()).toBeGreaterThan(before + 1));
  expect(await other!.call(service.keys.admin, 'GET /v1/health')).toMatchObject({ unknownOutcomes: { count: 0 } });
  stripe.account.settle(payment.providerRef!);
  await reaches(payment, 'executed');
  expect(stripe.calls.filter(({ operation }) => operation === 'cancel')).toEqual([]);
});

it('finds and books, unasked, a dispute and a failed refund whose webhooks were lost', async () => {
  const payer = await stripePayer(service);
  const disputed = await payer.confirm(await payer.pay(5_000));
  const returned = await payer.confirm(await payer.pay(6_000, { merchantId: 'books' }));
  const { body: refund } = await payer.refund(returned, 1_000);
  await service.stop();
  stripe.account.closeDispute(stripe.account.openDispute(disputed.providerRef!), 'lost');
  stripe.account.failRefund(refund.providerRef!);

  await service.start();
  await eventually(async () =>
    expect(await totals(service, 'by=merchant&book=sandbox')).toMatchObject({
      video: [{ disputedMinor: 5_000, owedMinor: 0 }],
      books: [{ refundedMinor: 0, owedMinor: 6_000 }],
    }),
  );
  expect((await payer.get(disputed)).disputes).toMatchObject([{ status: 'lost' }]);
});

it('books a cancelled refund that Stripe carries out after all', async () => {
  const payer = await stripePayer(service);
  const payment = await payer.confirm(await payer.pay(5_000));
  const carryOut = stripe.cacheServerError('refund');
  const { id } = (await payer.refund(payment, 5_000)).body;
  await service.call(service.keys.finance, `POST /v1/refunds/${id}/cancel`);
  await service.stop();
  await startOther(shiftedBy(2 * DAY_MS));
  const refund = () => other!.call<RefundView>(service.keys.finance, `GET /v1/refunds/${id}`);
  await eventually(async () =>
    expect(await refund()).toMatchObject({ status: 'failed', providerCode: 'refund_not_made' }),
  );

  carryOut();
  const later = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * DAY_MS);
  const deliveries = stripe.takeDeliveries();
  later.mockRestore();
  await stripe.deliver(`${other!.url}/v1/providers/stripe/webhook`, deliveries);
  expect(await refund()).toMatchObject({ status: 'refunded' });
  expect(await totals(other!, 'by=merchant&book=sandbox')).toMatchObject({ video: [{ refundedMinor: 5_000 }] });
});
