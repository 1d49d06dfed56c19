import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { AlipayProvider } from '../src/alipay/alipay-provider.js';
import { alipayEnvironment } from '../src/alipay/options.js';
import type { ChargeOrder } from '../src/provider.js';
import { beijingTime } from './alipay-bill.js';
import { AGREEMENTS, ALIPAY_KEYS, AlipayDouble, APP_KEYS, signAlipayNotice } from './alipay-double.js';
import { chargeOrder, DAY, MINUTE, refundOrder } from './orders.js';
import { movableTime, readAll, remoteProviderContract } from './provider-contract.js';

const ROUTE = { provider: 'alipay', account: '2021000000000001', method: AGREEMENTS.succeeds };
const pass = movableTime();
let double: AlipayDouble, provider: AlipayProvider;

const settings = (changes = {}) => alipayEnvironment.safeParse({ ...double.environment(), ...changes });
const configured = (changes = {}) => new AlipayProvider(settings(changes).data!);
const order = (changes: Partial<ChargeOrder> = {}) => chargeOrder(ROUTE, 'CNY', changes);
const paidWith = (method: string) => order({ route: { ...ROUTE, method } });

async function paid(payment = order()) {
  expect((await provider.charge(payment)).status).toBe('succeeded');
  return payment;
}

beforeEach(async () => {
  double = await new AlipayDouble().start();
  provider = configured();
});
afterEach(() => double.stop());

remoteProviderContract(() => ({
  ...{ provider, double, order },
  decliningMethod: AGREEMENTS.insufficient,
  books: () => double.books(),
}));

describe('payments', () => {
  it('does not promise a cancellation while a stalled request could still create the trade', async () => {
    const payment = order();
    const hold = double.hold('charge');
    const stalled = provider.charge(payment);
    await hold.reached;
    expect(await provider.cancel(payment)).toEqual({ status: 'unknown', code: 'not_found' });
    hold.release();
    await stalled;
    expect((await provider.cancel(payment)).status).toBe('succeeded');
    expect(double.books()).toMatchObject([{ refunded: 0 }]);
  });

  it('outwaits the last request that could be signed, and sends none later', async () => {
    const payment = order();
    pass(11 * MINUTE);
    expect(await provider.charge(payment)).toEqual({ status: 'unknown', code: 'not_found' });
    pass(13 * MINUTE);
    expect(await provider.cancel(payment)).toEqual({ status: 'unknown', code: 'not_found' });
    pass(2 * MINUTE);
    expect(await provider.cancel(payment)).toEqual({ status: 'cancelled' });
    expect(double.calls.map(({ operation }) => operation)).toEqual(['read', 'read', 'read']);
  });

  it('does not treat an old "not found" as final', async () => {
    const payment = order();
    const hold = double.hold('read', 'reply');
    const stalled = provider.cancel(payment);
    await hold.reached;
    await paid(payment);
    pass(DAY);
    hold.release();
    expect((await stalled).status).toBe('unknown');
  });

  it('does not take an accepted payment for a paid one', async () => {
    const payment = paidWith(AGREEMENTS.asynchronous);
    expect(await provider.charge(payment)).toMatchObject({ status: 'unknown', code: 'processing' });
    double.settle(payment.paymentId);
    expect(await readAll(provider, double.takeDeliveries())).toMatchObject([{ outcome: { status: 'succeeded' } }]);
  });

  it('closes an unpaid trade at once', async () => {
    const payment = paidWith(AGREEMENTS.asynchronous);
    await provider.charge(payment);
    expect(await provider.cancel(payment)).toEqual({ status: 'cancelled' });
    expect(await readAll(provider, double.takeDeliveries())).toMatchObject([{ outcome: { status: 'cancelled' } }]);
  });

  it('keeps the money of a trade that is paid while it is being closed', async () => {
    const payment = paidWith(AGREEMENTS.asynchronous);
    await provider.charge(payment);
    const hold = double.hold('cancel');
    const cancelling = provider.cancel(payment);
    await hold.reached;
    double.settle(payment.paymentId);
    hold.release();
    expect((await cancelling).status).toBe('succeeded');
    expect(double.books()).toMatchObject([{ refunded: 0 }]);
  });

  it('calls a decline a failure only once the trade is closed', async () => {
    const payment = paidWith(AGREEMENTS.insufficient);
    double.break('cancel', 'server_error');
    expect((await provider.charge(payment)).status).toBe('unknown');
    double.heal();
    expect(await provider.charge(payment)).toEqual({ status: 'failed', code: 'buyer_balance_not_enough' });
  });

  it('fails on an ended agreement, unless an earlier attempt had paid', async () => {
    const ended = paidWith(AGREEMENTS.ended);
    expect(await provider.charge(ended)).toEqual({ status: 'failed', code: 'agreement_not_exist' });
    expect((await provider.charge({ ...(await paid()), route: ended.route })).status).toBe('succeeded');
  });

  it.each([
    'PRODUCT_AMOUNT_LIMIT_ERROR',
    'REQUEST_AMOUNT_EXCEED',
    'OVER_MAX_DEDUCT_COUNT',
    'OVER_MAX_UNDER_WAY_DEDUCT_COUNT',
    'OVER_DEDUCT_PERIOD',
    'OVER_MERCHANT_DAILY_DEDUCT_AMOUNT',
    'ZM_AUTH_AMOUNT_EXCEED',
    'AUTH_AMOUNT_NOT_ENOUGH',
    'NOT_CERTIFIED_USER',
    'RESTRICTED_MERCHANT_INDUSTRY',
    'SELLER_NOT_EXIST',
  ])('fails at once on %s, unless an earlier attempt had paid', async (reason) => {
    const earlier = await paid();
    double.refusesPayments = `ACQ.${reason}`;
    expect(await provider.charge(order())).toEqual({ status: 'failed', code: reason.toLowerCase() });
    expect((await provider.charge(earlier)).status).toBe('succeeded');
  });

  it.each(['SYSTEM_ERROR', 'TRADE_STATUS_ERROR', 'TRADE_HAS_SUCCESS', 'A_NEW_CODE'])(
    'takes %s as unknown',
    async (reason) => {
      double.refusesPayments = `ACQ.${reason}`;
      expect(await provider.charge(order())).toEqual({ status: 'unknown', code: reason.toLowerCase() });
    },
  );

  it('does not adopt a trade of another amount', async () => {
    const changed = { ...(await paid()), amountMinor: 1 };
    expect(await provider.charge(changed)).toEqual({ status: 'unknown', code: 'order_mismatch' });
  });

  it('believes no reply that Alipay did not sign', async () => {
    double.replyKey = APP_KEYS.privateKey;
    expect(await provider.charge(order())).toEqual({ status: 'unknown', code: 'invalid_signature' });
  });

  it('takes a timeout as unknown', async () => {
    double.hold('charge');
    const outcome = await configured({ ALIPAY_TIMEOUT_MS: '100' }).charge(order());
    expect(outcome).toEqual({ status: 'unknown', code: 'provider_unreachable' });
  });

  it.each([1, 10, 10_000_000_000])('sends %d fen exactly', async (amountMinor) => {
    await paid(order({ amountMinor }));
    expect(double.books()).toMatchObject([{ amount: amountMinor }]);
  });

  it('takes no destination', () => {
    expect(provider.checkReferences({ ...ROUTE, destination: 'acct_shop' })?.code).toBe('invalid_reference');
  });
});

describe('refunds', () => {
  it('waits for an empty balance to be topped up', async () => {
    const refund = refundOrder(await paid(), 500);
    double.refusesRefunds = 'ACQ.SELLER_BALANCE_NOT_ENOUGH';
    expect(await provider.refund(refund)).toEqual({ status: 'unknown', code: 'seller_balance_not_enough' });
    double.refusesRefunds = undefined;
    expect((await provider.refund(refund)).status).toBe('succeeded');
  });

  it.each([
    'BUYER_NOT_EXIST',
    'BUYER_ERROR',
    'INVALID_PARAMETER',
    'ONLINE_TRADE_VOUCHER_NOT_ALLOW_REFUND',
    'REASON_TRADE_STATUS_INVALID',
  ])('fails on %s, which no retry gets past', async (reason) => {
    const refund = refundOrder(await paid(), 500);
    double.refusesRefunds = `ACQ.${reason}`;
    expect(await provider.refund(refund)).toEqual({ status: 'failed', code: reason.toLowerCase() });
  });

  it('lets no stalled request refund after a cancellation', async () => {
    const refund = refundOrder(await paid(), 500);
    const hold = double.hold('refund');
    const stalled = provider.refund(refund);
    await hold.reached;
    const stoppedAt = Date.now();
    pass(26 * MINUTE);
    expect(await provider.cancelRefund(refund, stoppedAt)).toEqual({ status: 'cancelled' });
    hold.release();
    await stalled;
    expect(double.books()).toMatchObject([{ refunded: 0 }]);
  });

  it('fails once the trade is too old, which has still succeeded', async () => {
    const payment = await paid();
    double.trades.get(payment.paymentId)!.status = 'TRADE_FINISHED';
    expect(await provider.refund(refundOrder(payment, 500))).toEqual({ status: 'failed', code: 'trade_has_finished' });
    expect((await provider.cancel(payment)).status).toBe('succeeded');
  });

  it('does not adopt a refund of another amount', async () => {
    const refund = refundOrder(await paid(), 500);
    await provider.refund(refund);
    expect(await provider.refund({ ...refund, amountMinor: 600 })).toEqual({
      status: 'unknown',
      code: 'order_mismatch',
    });
  });
});

describe('notifications', () => {
  const notice = ({ paymentId }: ChargeOrder) => ({
    out_trade_no: paymentId,
    trade_status: 'TRADE_SUCCESS',
    body: 'countersign',
  });

  it('verifies text with percent signs, plus signs and Chinese', async () => {
    await paid(order({ merchantId: '书店 100% a+b %41' }));
    expect(await readAll(provider, double.takeDeliveries())).toHaveLength(1);
  });

  it("refuses another key's signature, and another application's notification", async () => {
    const fields = notice(await paid());
    expect(await readAll(provider, [signAlipayNotice(fields)])).toHaveLength(1);
    for (const bad of [signAlipayNotice(fields, APP_KEYS.privateKey), signAlipayNotice({ ...fields, app_id: '1' })]) {
      await expect(readAll(provider, [bad])).rejects.toMatchObject({ kind: 'unauthenticated' });
    }
  });

  it('asks for a notification again while queries lag behind it', async () => {
    const waiting = paidWith(AGREEMENTS.asynchronous);
    await provider.charge(waiting);
    const refunded = { ...notice(await paid()), out_biz_no: 'ref_1', gmt_refund: beijingTime(Date.now()) };
    for (const fields of [notice(order()), notice(waiting), refunded]) {
      await expect(readAll(provider, [signAlipayNotice(fields)])).rejects.toMatchObject({ code: 'not_visible_yet' });
    }
  });
});

describe('bills', () => {
  let folder: ReturnType<typeof scratchFolder>, request: { day: string; file: string };
  beforeEach(async () => {
    pass(0);
    folder = scratchFolder();
    request = { day: beijingTime(Date.now()).slice(0, 10), file: join(folder.path, 'bill.zip') };
    await provider.refund(refundOrder(await paid(), 500));
  });
  afterEach(() => folder.remove());

  it('saves the bill byte for byte once it is ready', async () => {
    expect(await provider.downloadBill(request)).toEqual({ status: 'no_bill' });
    pass(2 * DAY);
    const bill = await double.statement(request.day);
    expect(await provider.downloadBill({ ...request, maxBytes: bill.length })).toEqual({
      status: 'downloaded',
      bytes: bill.length,
    });
    expect(readFileSync(request.file)).toEqual(bill);
    expect(readdirSync(folder.path)).toEqual(['bill.zip']);
  });

  it('tells a day without trades from a day that is no date', async () => {
    expect(await provider.downloadBill({ ...request, day: '2020-01-01' })).toEqual({ status: 'no_activity' });
    await expect(provider.downloadBill({ ...request, day: '2020-02-30' })).rejects.toMatchObject({
      code: 'invalid_day',
    });
  });

  it('leaves nothing of a bill that is too large', async () => {
    pass(2 * DAY);
    await expect(provider.downloadBill({ ...request, maxBytes: 100 })).rejects.toMatchObject({
      code: 'bill_too_large',
    });
    expect(readdirSync(folder.path)).toEqual([]);
  });

  it('never falls back to the plain HTTP of a link', async () => {
    pass(2 * DAY);
    const plain = await new AlipayDouble().start();
    double.billOrigin = plain.url;
    await expect(provider.downloadBill(request).finally(() => plain.stop())).rejects.toMatchObject({
      kind: 'unavailable',
    });
    expect([plain.calls, readdirSync(folder.path)]).toEqual([[], []]);
  });

  it('asks for a plain link, and for where it redirects to, over HTTPS', async () => {
    pass(2 * DAY);
    double.billOrigin = 'http://bills.invalid';
    const fetched = jest
      .spyOn(globalThis, 'fetch')
      .mockResolvedValueOnce(Response.redirect('http://files.invalid/bill.zip', 302))
      .mockResolvedValueOnce(new Response('bill'));
    expect(await provider.downloadBill(request)).toEqual({ status: 'downloaded', bytes: 4 });
    expect(double.calls.at(-1)!.url.searchParams.get('secure')).toBe('true');
    expect(fetched.mock.calls).toMatchObject([
      [{ origin: 'https://bills.invalid' }, { redirect: 'manual' }],
      [{ href: 'https://files.invalid/bill.zip' }, { redirect: 'manual' }],
    ]);
  });

  it('leaves nothing when the link has expired', async () => {
    pass(2 * DAY);
    const hold = double.hold('read', 'reply');
    const downloading = provider.downloadBill(request);
    await hold.reached;
    pass(MINUTE);
    hold.release();
    await expect(downloading).rejects.toMatchObject({ kind: 'unavailable', code: 'bill_link_refused' });
    expect(readdirSync(folder.path)).toEqual([]);
  });
});

describe('settings', () => {
  it.each([
    ['PKCS #1 PEM', APP_KEYS.privateKey.export({ format: 'pem', type: 'pkcs1' })],
    ['bare Base64', APP_KEYS.privateKey.export({ format: 'der', type: 'pkcs8' }).toString('base64')],
    ['escaped PEM', APP_KEYS.privateKey.export({ format: 'pem', type: 'pkcs8' }).toString().replaceAll('\n', '\\r\\n')],
  ])('reads a private key as %s', (_, key) => {
    const bare = ALIPAY_KEYS.publicKey.export({ format: 'der', type: 'spki' }).toString('base64');
    expect(settings({ ALIPAY_PRIVATE_KEY: key, ALIPAY_PUBLIC_KEY: bare })).toEqual({
      success: true,
      data: settings().data,
    });
  });

  it.each([
    ['ALIPAY_PRIVATE_KEY', 'damaged', 'MIIE'],
    ['ALIPAY_PUBLIC_KEY', 'our own', APP_KEYS.publicKey.export({ format: 'pem', type: 'spki' })],
    ['ALIPAY_APP_ID', 'missing', undefined],
    ['ALIPAY_PRODUCT_CODE', 'for payments on a schedule', 'CYCLE_PAY_AUTH'],
  ])('names %s when it is %s', (name, _, value) => {
    expect(settings({ [name]: value }).error?.issues.map(({ path }) => path[0])).toEqual([name]);
  });

  // The SDK is made on the first call, and these providers make none.
  it("marks Alipay's sandbox as a sandbox", () => {
    expect(configured({ ALIPAY_BASE_URL: 'https://openapi-sandbox.dl.alipaydev.com' }).sandbox).toBe(true);
    expect(configured({ ALIPAY_BASE_URL: '' }).sandbox).toBe(false);
  });
});
