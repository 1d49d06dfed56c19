import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatementRow } from '#books/statements';
import type { RefundView } from '#spending/payments';
import { DAY_MS, MINUTE_MS } from '#core/time';
import type { NoticeView } from '#oversight/webhooks';
import { beijingTime } from '../../libs/spending/providers/test/alipay-bill.js';
import {
  AGREEMENTS,
  AlipayDouble,
  APP_KEYS,
  signAlipayNotice,
} from '../../libs/spending/providers/test/alipay-double.js';
import { restartShifted } from '../finance/reconciliation-desk.js';
import { projecting, totals } from '../support/books.js';
import { codesOf, stockDirectory } from '../support/payer.js';
import { countersign, eventually, Service } from '../support/service.js';
import { alipayPayer } from './payers.js';

jest.setTimeout(60_000);

const alipay = new AlipayDouble();
let service: Service;

beforeAll(async () => {
  await alipay.start();
  service = await Service.create({ env: alipay.environment() });
  await stockDirectory(service);
  await projecting(service);
});
afterAll(async () => {
  jest.restoreAllMocks();
  await service.destroy();
  await alipay.stop();
});

async function deliverTwice() {
  const deliveries = alipay.takeDeliveries();
  const replies = await alipay.deliver(`${service.url}/v1/providers/alipay/webhook`, [
    ...deliveries.toReversed(),
    ...deliveries,
  ]);
  expect(new Set(replies.map(({ status, body }) => `${status} ${body}`))).toEqual(new Set(['200 success']));
}

async function pay(agreement: string) {
  const payer = await alipayPayer(service, agreement);
  return { payer, payment: await payer.confirm(await payer.pay(5_000)) };
}

it('records a payment that Alipay collects later, in the live book', async () => {
  const { payer, payment } = await pay(AGREEMENTS.asynchronous);
  expect(payment).toMatchObject({ status: 'processing', sandbox: false });
  alipay.settle(payment.id);
  await deliverTwice();
  expect(await payer.get(payment)).toMatchObject({ status: 'executed' });
  expect(await totals(service, `by=user&id=${payer.userId}`)).toMatchObject({ [payer.userId]: [{ paidMinor: 5_000 }] });
});

it('refuses a notification that Alipay did not sign', async () => {
  const forged = signAlipayNotice({ out_trade_no: 'pay_1', body: 'countersign' }, APP_KEYS.privateKey);
  expect(await alipay.deliver(`${service.url}/v1/providers/alipay/webhook`, [forged])).toMatchObject([{ status: 401 }]);
});

it('rejects another currency', async () => {
  const payer = await alipayPayer(service, AGREEMENTS.succeeds, 'USD');
  expect(codesOf(await payer.pay(500, { currency: 'USD' }))).toContain('currency_not_chargeable');
});

it('books and alerts when a duplicate request succeeds after a decline that left no trade', async () => {
  const { payer, payment } = await pay(AGREEMENTS.ended);
  expect(payment.status).toBe('failed');
  alipay.acceptsEndedAgreements = true;
  const { url, headers, body } = alipay.calls.findLast(({ operation }) => operation === 'charge')!;
  await fetch(url, { method: 'POST', headers: { authorization: headers.authorization! }, body });
  await deliverTwice();
  expect(await payer.get(payment)).toMatchObject({ status: 'executed' });
  expect(await service.all<NoticeView>(payer.token, '/v1/me/notices?kind=alert')).toMatchObject([
    { code: 'late_success', sandbox: false },
  ]);
  expect(await totals(service, `by=user&id=${payer.userId}`)).toMatchObject({ [payer.userId]: [{ payments: 1 }] });
});

it("tells our refund from the dashboard's, and its bill reads back as both", async () => {
  const { payer, payment } = await pay(AGREEMENTS.succeeds);
  const { body: refund } = await payer.refund(payment, 1_000);
  alipay.refundInDashboard(payment.providerRef!, 300);
  await deliverTwice();
  expect(await payer.get(payment)).toMatchObject({ refundedMinor: 1_000, refundedOutsideMinor: 300 });

  const file = join(service.data, 'bill.zip');
  writeFileSync(file, await alipay.statement(beijingTime(alipay.trades.get(payment.id)!.paidAt!).slice(0, 10)));
  const { stdout, stderr } = await countersign(['statement', 'read', file, '--json']);
  expect(stderr).toBe('');
  expect(
    (JSON.parse(stdout) as { rows: StatementRow[] }).rows.filter(({ orderId }) => orderId === payment.id),
  ).toMatchObject([
    { kind: 'payment', grossMinor: 5_000, paymentRef: payment.providerRef },
    { kind: 'refund', grossMinor: -1_000, refundId: refund.id },
    { kind: 'refund', grossMinor: -300 },
  ]);
});

it('ends a refund that Alipay keeps refusing when finance cancels it, or else after a week', async () => {
  const { finance } = service.keys;
  const { payer, payment } = await pay(AGREEMENTS.succeeds);
  const made = (await payer.refund(payment, 1_000)).body;
  alipay.refusesRefunds = 'ACQ.SELLER_BALANCE_NOT_ENOUGH';
  const [cancelled, forgotten] = [(await payer.refund(payment, 3_000)).body, (await payer.refund(payment, 1_000)).body];
  const cancel = ({ id }: RefundView) => service.request<RefundView>(finance, `POST /v1/refunds/${id}/cancel`);
  const becomes = ({ id }: RefundView, expected: Partial<RefundView>) =>
    eventually(async () => expect(await service.call(finance, `GET /v1/refunds/${id}`)).toMatchObject(expected));
  const realNow = Date.now.bind(Date);
  const moveTo = (ms: number) => {
    jest.spyOn(Date, 'now').mockImplementation(() => realNow() + ms);
    return restartShifted(service, ms);
  };
  const notMade = { status: 'failed', providerCode: 'refund_not_made' } as const;

  expect(await cancel(made)).toMatchObject({ status: 409, body: { code: 'refund_not_cancellable' } });
  expect((await cancel(cancelled)).body).toMatchObject({ status: 'processing', cancelling: true });
  expect((await payer.refund(payment, 1)).body).toMatchObject({ code: 'refund_exceeds_payment' });
  await moveTo(26 * MINUTE_MS);
  await becomes(cancelled, notMade);
  expect((await cancel(cancelled)).body).toMatchObject(notMade);

  await moveTo(8 * DAY_MS);
  await becomes(forgotten, { cancelling: true });
  alipay.refusesRefunds = undefined;
  await moveTo(8 * DAY_MS + 26 * MINUTE_MS);
  await becomes(forgotten, notMade);
  const events = await service.all<{ type: string }>(service.keys.auditor, `/v1/payments/${payment.id}/events`);
  expect(events.filter(({ type }) => type === 'AlertRaised')).toHaveLength(1);
  expect((await payer.refund(payment, 4_000)).body.status).toBe('refunded');
  expect(alipay.books().at(-1)).toMatchObject({ refunded: 5_000 });
});
