import type { RunView } from '#books/reconciliation';
import type { PaymentView, RefundView } from '#spending/payments';
import { DAY_MS } from '#core/time';
import { AlipayDouble } from '../../libs/spending/providers/test/alipay-double.js';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';
import { described, Desk, restartShifted } from './reconciliation-desk.js';

const SLOW_MS = 120_000;

async function payerAt(env: Record<string, string>, references: object) {
  const service = await Service.create({ env });
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT);
  const payer = await Payer.create(service);
  await service.call(service.keys.app, `PUT /v1/users/${payer.userId}/payment-method`, references);
  await payer.confirm(await payer.pay(100));
  return payer;
}

describe("against Stripe's double", () => {
  const stripe = new StripeDouble();
  let payer: Payer;
  let desk: Desk;
  let refunded: PaymentView;
  const stripeRun = () => desk.reconcile({ provider: 'stripe' });

  beforeAll(async () => {
    await stripe.start();
    payer = await payerAt(stripe.environment(), { provider: 'stripe', method: 'pm_card_visa', customer: 'cus_1' });
    desk = new Desk(payer.service);
  }, SLOW_MS);
  afterAll(() => Promise.all([payer.service.destroy(), stripe.stop()]));

  it(
    'raises one break for what the API and a report without our ids both show, and only reads',
    async () => {
      const doubled = await payer.pay(300);
      refunded = await payer.pay(400);
      const { metadata } = stripe.account.get(stripe.account.intents, doubled.providerRef);
      const fields = {
        amount: 300,
        currency: 'cny',
        metadata,
        customer: null,
        payment_method: 'pm_x',
        transfer_data: null,
      };
      stripe.account.confirm(stripe.account.create(fields), { method: null, offSession: false, action: null });
      stripe.refundInDashboard(refunded.providerRef!, 150);
      await payer.refund(refunded, 50);
      stripe.refundInDashboard(stripe.sellElsewhere(5_000), 1_000);
      const callsBefore = stripe.calls.length;
      const breaks = [`duplicate payment ${doubled.id} 300`, `missing_in_ledger refund ${refunded.id} -150`];
      const others = [
        { subject: 'payment', currency: 'USD', count: 1, amountMinor: 5_000 },
        { subject: 'refund', currency: 'USD', count: 1, amountMinor: 1_000 },
      ];

      expect(await stripeRun()).toMatchObject({ matched: [], otherSales: { provider: others, statement: [] } });
      expect(described(await desk.breaks())).toEqual(breaks);
      const { report } = await desk.importAndReconcile(stripe.statement().replace(/(,[^,\n]*){2}$/gm, ''));

      expect(report).toMatchObject({
        matched: [{ count: 2 }, { count: 1 }],
        inTransit: [],
        otherSales: { statement: others },
      });
      expect(described(await desk.breaks())).toEqual(breaks);
      expect((await payer.refund(refunded, 201)).body).toMatchObject({ refundableMinor: 200 });
      expect(new Set(stripe.calls.slice(callsBefore).map(({ method }) => method))).toEqual(new Set(['GET']));
    },
    SLOW_MS,
  );

  it(
    'reports a refund that failed later, and clears that once the webhook has told the ledger',
    async () => {
      const payment = await payer.pay(500);
      const refund: RefundView = (await payer.refund(payment, 70)).body;
      stripe.takeDeliveries();
      stripe.account.failRefund(refund.providerRef!);
      await desk.importAndReconcile(stripe.statement());
      expect(described(await desk.breaks(`paymentId=${payment.id}`))).toEqual([
        `status_differs refund ${payment.id} 70`,
      ]);

      await stripe.deliver(`${payer.service.url}/v1/providers/stripe/webhook`);
      await stripeRun();
      expect(await desk.breaks(`paymentId=${payment.id}`)).toMatchObject([{ status: 'cleared' }]);
    },
    SLOW_MS,
  );

  it(
    'raises a new break when a dashboard refund fails after it was adjusted for',
    async () => {
      const [{ id, reference }] = (await desk.breaks('kind=missing_in_ledger')) as unknown as [
        { id: string; reference: string },
      ];
      await desk.call('POST /v1/breaks/resolve', {
        ids: [id],
        note: 'By support',
        adjustment: { against: 'merchant_payable' },
      });
      stripe.account.failRefund(reference);
      await stripeRun();

      expect(described(await desk.breaks(`status=open&paymentId=${refunded.id}`))).toEqual([
        `status_differs refund ${refunded.id} 150`,
      ]);
      expect((await payer.refund(refunded, 400)).body).toMatchObject({ refundableMinor: 350 });
    },
    SLOW_MS,
  );

  it(
    'finds nothing missing while Stripe is down, and finishes when it is back',
    async () => {
      const before = await desk.breaks('');
      stripe.break('read', 'server_error');
      const { id } = await desk.call<RunView>('POST /v1/reconciliations', { provider: 'stripe' });
      await eventually(() => expect(payer.service.log).toContain(`${id} was interrupted`));
      stripe.heal();
      await desk.report(id);
      expect(await desk.breaks('')).toEqual(before);
    },
    SLOW_MS,
  );
});

describe("against Alipay's double", () => {
  const PAYMENTS = 30;
  const alipay = new AlipayDouble();
  let payer: Payer;
  let desk: Desk;
  let payments: PaymentView[];

  beforeAll(async () => {
    await alipay.start();
    payer = await payerAt(alipay.environment(), { provider: 'alipay', method: '20270101000000000001' });
    desk = new Desk(payer.service);
    payments = await times(PAYMENTS - 1, (index) => payer.pay(101 + index));
  }, SLOW_MS);
  afterAll(async () => {
    jest.restoreAllMocks();
    await Promise.all([payer.service.destroy(), alipay.stop()]);
  });

  it(
    'resumes a run from its checkpoint after kill -9, and counts each payment once',
    async () => {
      const { service } = payer;
      let lookUps = 0;
      const counting = jest.spyOn(alipay.calls, 'push').mockImplementation(() => {
        if (++lookUps === PAYMENTS - 3) void service.stop('SIGKILL');
        return 0;
      });
      const { id } = await desk.call<RunView>('POST /v1/reconciliations', { provider: 'alipay' });
      await service.process?.exited;
      counting.mockRestore();
      const callsBefore = alipay.calls.length;
      await service.start();

      expect(await desk.report(id)).toMatchObject({ inTransit: [{ count: PAYMENTS }], breaks: {} });
      expect(alipay.calls.length - callsBefore).toBeLessThan(PAYMENTS);
    },
    SLOW_MS,
  );

  it(
    "fetches the day's bill and reconciles the day, unasked",
    async () => {
      const [first, second] = payments as [PaymentView, PaymentView];
      await payer.refund(first, 30);
      alipay.refundInDashboard(second.providerRef!, 20);
      alipay.sellElsewhere(9_900);
      const realNow = Date.now.bind(Date);
      jest.spyOn(Date, 'now').mockImplementation(() => realNow() + 2 * DAY_MS);
      await restartShifted(payer.service, 2 * DAY_MS);

      const runs = await eventually(async () => {
        const all = await payer.service.all<RunView>(payer.service.keys.finance, '/v1/reconciliations');
        const rows = (await desk.statements()).reduce((sum, { newRows = 0 }) => sum + newRows, 0);
        expect([rows, all.filter(({ status }) => status !== 'finished')]).toEqual([PAYMENTS + 3, []]);
        expect(new Set(all.map(({ trigger }) => trigger))).toEqual(new Set(['request', 'schedule', 'statement']));
        return all;
      }, 60_000);
      const { to } = runs.find(({ trigger }) => trigger === 'request')!;
      const report = await desk.reconcile({
        provider: 'alipay',
        from: new Date(Date.parse(to) - DAY_MS).toISOString(),
      });

      expect(report).toMatchObject({ matched: [{ count: PAYMENTS }, { count: 1 }], inTransit: [] });
      expect(report.otherSales.statement).toMatchObject([{ count: 1, amountMinor: 9_900 }]);
      expect(described(await desk.breaks())).toEqual([`missing_in_ledger refund ${second.id} -20`]);
      expect(await desk.posted('feeMinor')).toBe(PAYMENTS + 59);
    },
    SLOW_MS,
  );
});
