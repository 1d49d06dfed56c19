import type { AccountBalance } from '#books/journal';
import type { PaymentView } from '#spending/payments';
import type { NoticeView } from '#oversight/webhooks';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { Desk } from '../finance/reconciliation-desk.js';
import { closingOf, projecting, totals } from '../support/books.js';
import { stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { stripePayer } from './payers.js';

const stripe = new StripeDouble();
let service: Service;
let shops = 0;

beforeAll(async () => {
  await stripe.start();
  service = await Service.create({ env: stripe.environment() });
  await stockDirectory(service);
  await projecting(service);
});
afterAll(async () => {
  await service.destroy();
  await stripe.stop();
});

const deliver = () => stripe.deliver(`${service.url}/v1/providers/stripe/webhook`);

/** A destination charge of 50.00 to a merchant of its own. */
async function sale({ method = 'pm_card', destination = `acct_shop${shops}` } = {}) {
  const merchantId = `shop${shops++}`;
  const merchant = { name: 'Shop', category: 'retail', trusted: true, accounts: { stripe: destination } };
  await service.call(service.keys.admin, `PUT /v1/merchants/${merchantId}`, merchant);
  const payer = await stripePayer(service, method);
  const payment = await payer.confirm(await payer.pay(5_000, { merchantId }));
  return {
    payer,
    payment,
    refund: async (amountMinor: number) => (await payer.refund(payment, amountMinor)).body.providerRef!,
    alerts: async () =>
      (await service.all<NoticeView>(payer.token, '/v1/me/notices?kind=alert')).map(({ code }) => code),
    /** Stripe and the journal come to agree on what the merchant has. */
    merchantHas: (paidOutMinor: number, owedMinor = 0) =>
      eventually(async () => {
        const books = (await totals(service, `by=merchant&id=${merchantId}&book=sandbox`))[merchantId];
        expect([stripe.account.balanceOf(destination), books]).toMatchObject([
          paidOutMinor,
          [{ paidOutMinor, owedMinor }],
        ]);
      }, 15_000),
  };
}

async function fail(providerRef: string) {
  stripe.account.failRefund(providerRef);
  const deliveries = stripe.takeDeliveries();
  await stripe.deliver(`${service.url}/v1/providers/stripe/webhook`, [...deliveries, ...deliveries]);
}

const refunded = ({ id }: PaymentView) => stripe.books().find(({ paymentId }) => paymentId === id)?.refunded;

it.each([5_000, 2_000])(
  'gives the merchant back a refund of %d that fails, and takes its repeat from them once',
  async (amount) => {
    const { payment, refund, merchantHas, alerts } = await sale();
    await fail(await refund(amount));
    await merchantHas(5_000);
    expect(await alerts()).toEqual(['late_refund_failure']);
    await refund(amount);
    await merchantHas(5_000 - amount);
    expect(refunded(payment)).toBe(amount);
  },
);

it('books and alerts when a pending refund fails, and takes a repeat from the merchant only once it succeeds', async () => {
  const { refund, merchantHas, alerts } = await sale({ method: 'pm_slow_refunds' });
  await fail(await refund(3_000));
  await merchantHas(5_000);
  await fail(await refund(3_000));
  expect(await alerts()).toEqual(['pending_refund_failure', 'pending_refund_failure']);
  await merchantHas(5_000);
  stripe.account.settleRefund(await refund(5_000));
  await deliver();
  await merchantHas(0);
});

it('transfers once through kill -9 and an expired key, while the refund is repeated', async () => {
  const { payment, refund, merchantHas } = await sale();
  const { reached, release } = stripe.hold('transfer', 'reply');
  await fail(await refund(5_000));
  await reached;
  await refund(5_000);
  await service.stop('SIGKILL');
  release();
  stripe.expireKeys();
  await service.start();
  await merchantHas(0);
  expect(stripe.account.transfers.filter(({ metadata }) => metadata.paymentId === payment.id)).toHaveLength(1);
});

it('owes what Stripe refuses to transfer, alerts, and pays a repeat out of it', async () => {
  const { payer, payment, refund, merchantHas, alerts } = await sale({ destination: 'acct_abroad' });
  await fail(await refund(2_000));
  await eventually(async () => expect(await alerts()).toEqual(['late_refund_failure', 'transfer_failed']));
  await merchantHas(3_000, 2_000);
  await refund(2_500);
  await merchantHas(2_500);
  expect((await payer.eventTypes(payment)).filter((type) => type === 'TransferFailed')).toHaveLength(1);
});

it('keeps the money against a dispute that no webhook has told of, and gives it back when that is won', async () => {
  const { payer, payment, refund, merchantHas } = await sale();
  const providerRef = await refund(5_000);
  const disputeId = stripe.account.openDispute(payment.providerRef!);
  stripe.takeDeliveries();
  await fail(providerRef);
  await eventually(async () => expect((await payer.get(payment)).disputes).toMatchObject([{ fundsWithdrawn: true }]));
  await merchantHas(0);
  expect(await payer.eventTypes(payment)).not.toContain('TransferRequested');
  stripe.account.closeDispute(disputeId, 'won');
  await deliver();
  await merchantHas(5_000);
});

it("leaves books that agree with Stripe's statement of all this, and decisions that replay", async () => {
  const desk = new Desk(service);
  await desk.importAndReconcile(stripe.statement());
  expect(await desk.breaks()).toEqual([]);
  const { accounts } = await desk.call<{ accounts: AccountBalance[] }>('GET /v1/journal/balances?book=sandbox');
  const closing = closingOf(accounts);
  expect(Object.keys(closing)).toEqual(['dispute_fees CNY', 'provider_balance:stripe CNY', 'provider_fees CNY']);
  expect(closing['provider_balance:stripe CNY']).toBe(stripe.account.movements.reduce((sum, { net }) => sum + net, 0));
  expect(await service.cli('audit', 'replay')).toMatchObject({ code: 0 });
});
