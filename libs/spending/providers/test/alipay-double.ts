import { generateKeyPairSync, type KeyObject, randomUUID, sign, verify } from 'node:crypto';
import { beijingTime, type BillRow, yuan, zipBill } from './alipay-bill.js';
import { type Call, type Delivery, HttpDouble, json, type Operation, type Reply } from './http-double.js';

const APP_ID = '2021000000000001';
const LINK_LIFE_MS = 30_000;
const OPERATIONS: Partial<Record<string, Operation>> = { pay: 'charge', close: 'cancel', refund: 'refund' };

export const APP_KEYS = generateKeyPairSync('rsa', { modulusLength: 2048 });
export const ALIPAY_KEYS = generateKeyPairSync('rsa', { modulusLength: 2048 });

/** As with test cards, the agreement chooses what happens. */
export const AGREEMENTS = {
  succeeds: '20270101000000000001',
  /** Leaves an unpaid trade behind, which the same order number could still pay. */
  insufficient: '20270101000000000002',
  /** Accepted at once, paid only on `settle`. */
  asynchronous: '20270101000000000003',
  ended: '20270101000000000004',
};

interface Trade {
  tradeNo: string;
  outTradeNo: string;
  subject: string;
  body?: string;
  amount: number;
  status: 'WAIT_BUYER_PAY' | 'TRADE_SUCCESS' | 'TRADE_FINISHED' | 'TRADE_CLOSED';
  notifies: boolean;
  paidAt?: number;
  refunds: Map<string, number>;
}

type Request = Partial<Record<string, string>> & { agreement_params?: { agreement_no: string } };

class AlipayFailure extends Error {}

const fen = (text = '') => (/^\d+\.\d\d$/.test(text) ? Number(text.replace('.', '')) : NaN);
const refundedOf = (trade: Trade) => [...trade.refunds.values()].reduce((sum, amount) => sum + amount, 0);
const rsa = (text: string, key: KeyObject) => sign('sha256', Buffer.from(text), key).toString('base64');

export function signAlipayNotice(fields: Record<string, string>, key = ALIPAY_KEYS.privateKey): Delivery {
  const all: Record<string, string> = { app_id: APP_ID, charset: 'utf-8', notify_type: 'trade_status_sync', ...fields };
  const signed = Object.keys(all)
    .sort()
    .map((name) => `${name}=${all[name]!}`);
  const form = new URLSearchParams({ ...all, sign_type: 'RSA2', sign: rsa(signed.join('&'), key) });
  return {
    body: Buffer.from(form.toString()),
    headers: { 'content-type': 'application/x-www-form-urlencoded; charset=utf-8' },
  };
}

/** The part of Alipay's API v3 that we use. It checks our signatures and their age, and signs its own replies. */
export class AlipayDouble extends HttpDouble {
  readonly trades = new Map<string, Trade>();
  /** While set, every new refund is refused with this code. */
  refusesRefunds?: string;
  /** As for an application that has not been given the merchant's bill queries. */
  refusesLists = false;
  /** While set, every payment is refused with this code, and leaves no trade. */
  refusesPayments?: string;
  /** Where links to bills lead. Alipay's own lead to another host than its API's, over plain HTTP. */
  billOrigin?: string;
  /** As if the user had signed the agreement again. */
  acceptsEndedAgreements = false;
  replyKey = ALIPAY_KEYS.privateKey;
  private readonly rows: BillRow[] = [];
  private readonly links = new Map<string, { day: string; at: number }>();

  /** Points an adapter, or the whole service, at this double. */
  environment() {
    return {
      ALIPAY_APP_ID: APP_ID,
      ALIPAY_PRIVATE_KEY: APP_KEYS.privateKey.export({ format: 'pem', type: 'pkcs8' }).toString(),
      ALIPAY_PUBLIC_KEY: ALIPAY_KEYS.publicKey.export({ format: 'pem', type: 'spki' }).toString(),
      ALIPAY_NOTIFY_URL: `${this.url}/notified`,
      ALIPAY_BASE_URL: this.url,
    };
  }

  books() {
    return [...this.trades.values()]
      .filter(({ paidAt }) => paidAt !== undefined)
      .map((trade) => ({ paymentId: trade.outTradeNo, amount: trade.amount, refunded: refundedOf(trade) }));
  }

  /** The bill of a day in Beijing, as far as that day has got. */
  statement(day: string) {
    return zipBill(day, this.rowsOf(day));
  }

  /** An unpaid trade gets paid. */
  settle(outTradeNo: string) {
    const trade = this.trade(outTradeNo);
    if (trade.status !== 'WAIT_BUYER_PAY') throw new AlipayFailure('ACQ.TRADE_STATUS_ERROR');
    Object.assign(trade, { status: 'TRADE_SUCCESS', paidAt: Date.now() });
    this.rows.push({ ...trade, at: Date.now() });
    this.notify(trade);
  }

  sellElsewhere(amount: number) {
    const order = { out_trade_no: `host_${this.trades.size}`, subject: '保温杯', notify_url: this.url };
    const trade = this.open(order, amount);
    this.settle(trade.outTradeNo);
    return trade.tradeNo;
  }

  refundInDashboard(providerRef: string, amount: number) {
    const trade = [...this.trades.values()].find(({ tradeNo }) => tradeNo === providerRef)!;
    this.refund(trade, `dashboard_${this.rows.length}`, amount);
  }

  protected operationOf({ url }: Call) {
    return OPERATIONS[url.pathname.replace('/v3/alipay/trade/', '')] ?? 'read';
  }

  protected errorReply(fault: 'rate_limit' | 'server_error') {
    return fault === 'rate_limit'
      ? json(429, { code: 'app-call-limited', message: '应用调用次数超限' })
      : json(400, { code: 'ACQ.SYSTEM_ERROR', message: '系统异常' });
  }

  protected async handle(call: Call): Promise<Reply> {
    if (call.url.pathname === '/bill') {
      const link = this.links.get(call.url.searchParams.get('token') ?? '');
      if (!link || Date.now() - link.at > LINK_LIFE_MS) return json(403, {});
      return { status: 200, headers: { 'content-type': 'application/zip' }, body: await this.statement(link.day) };
    }
    if (!this.isSigned(call)) return json(401, { code: 'invalid-signature', message: '验签出错' });
    try {
      const request = (call.body ? JSON.parse(call.body) : Object.fromEntries(call.url.searchParams)) as Request;
      const body = JSON.stringify(this.route(`${call.method} ${call.url.pathname}`, request));
      const [time, nonce] = [String(Date.now()), randomUUID()];
      const signature = rsa(`${time}\n${nonce}\n${body}\n`, this.replyKey);
      const headers = { 'alipay-timestamp': time, 'alipay-nonce': nonce, 'alipay-signature': signature };
      return { status: 200, headers, body };
    } catch (error) {
      if (error instanceof AlipayFailure) return json(400, { code: error.message, message: '业务处理失败' });
      throw error;
    }
  }

  /** A request that names no lifetime never expires here, so that the adapter cannot lean on a default. */
  private isSigned({ method, url, headers, body }: Call) {
    const [, auth = '', signature = ''] =
      /^ALIPAY-SHA256withRSA (.+),sign=(.+)$/.exec(headers.authorization ?? '') ?? [];
    const fields = new URLSearchParams(auth.replaceAll(',', '&'));
    const expiresAt = Number(fields.get('timestamp')) + Number(fields.get('expired_seconds') ?? Infinity) * 1000;
    const signed = Buffer.from(`${auth}\n${method}\n${url.pathname}${url.search}\n${body}\n`);
    const genuine = verify('sha256', signed, APP_KEYS.publicKey, Buffer.from(signature, 'base64'));
    return genuine && fields.get('app_id') === APP_ID && Date.now() <= expiresAt;
  }

  private route(route: string, request: Request): object {
    if (route === 'POST /v3/alipay/trade/pay') return this.pay(request);
    if (route === 'GET /v3/alipay/data/dataservice/bill/downloadurl/query') return this.link(request.bill_date!);
    if (route === 'GET /v3/alipay/data/bill/sell/query') return this.page(request, this.sales());
    if (route === 'GET /v3/alipay/data/bill/accountlog/query') return this.page(request, this.movements());
    const trade = this.trade(request.out_trade_no);
    const ids = { trade_no: trade.tradeNo, out_trade_no: trade.outTradeNo };
    switch (route) {
      case 'POST /v3/alipay/trade/query': {
        const paid = trade.paidAt === undefined ? {} : { send_pay_date: beijingTime(trade.paidAt) };
        return { ...ids, trade_status: trade.status, total_amount: yuan(trade.amount), ...paid };
      }
      case 'POST /v3/alipay/trade/close':
        if (trade.status !== 'WAIT_BUYER_PAY') throw new AlipayFailure('ACQ.TRADE_STATUS_ERROR');
        trade.status = 'TRADE_CLOSED';
        this.notify(trade);
        return ids;
      case 'POST /v3/alipay/trade/refund': {
        const changed = this.refund(trade, request.out_request_no!, fen(request.refund_amount));
        return { ...ids, fund_change: changed ? 'Y' : 'N', refund_fee: yuan(refundedOf(trade)) };
      }
      case 'POST /v3/alipay/trade/fastpay/refund/query': {
        const amount = trade.refunds.get(request.out_request_no!);
        return amount === undefined ? {} : { ...ids, refund_status: 'REFUND_SUCCESS', refund_amount: amount / 100 };
      }
      default:
        throw new AlipayFailure('invalid-method');
    }
  }

  private pay(request: Request) {
    const amount = fen(request.total_amount);
    const agreement = request.agreement_params?.agreement_no;
    if (!/^\w{1,64}$/.test(request.out_trade_no ?? '') || !(amount > 0) || !request.subject || !request.product_code) {
      throw new AlipayFailure('ACQ.INVALID_PARAMETER');
    }
    if (this.refusesPayments) throw new AlipayFailure(this.refusesPayments);
    if (request.product_code === 'CYCLE_PAY_AUTH') throw new AlipayFailure('ACQ.CYCLE_PAY_DATE_NOT_MATCH');
    if (!agreement || (agreement === AGREEMENTS.ended && !this.acceptsEndedAgreements))
      throw new AlipayFailure('ACQ.AGREEMENT_NOT_EXIST');
    const trade = this.trades.get(request.out_trade_no!) ?? this.open(request, amount);
    if (trade.amount !== amount) throw new AlipayFailure('ACQ.CONTEXT_INCONSISTENT');
    if (trade.status === 'TRADE_CLOSED') throw new AlipayFailure('ACQ.TRADE_HAS_CLOSE');
    if (trade.status !== 'WAIT_BUYER_PAY') throw new AlipayFailure('ACQ.TRADE_HAS_SUCCESS');
    if (agreement === AGREEMENTS.insufficient) throw new AlipayFailure('ACQ.BUYER_BALANCE_NOT_ENOUGH');
    const reply = { trade_no: trade.tradeNo, out_trade_no: trade.outTradeNo, total_amount: yuan(amount) };
    if (agreement === AGREEMENTS.asynchronous) return { ...reply, async_payment_mode: 'ASYNC_DELAY_PAY' };
    this.settle(trade.outTradeNo);
    return { ...reply, gmt_payment: beijingTime(Date.now()) };
  }

  private open(request: Request, amount: number) {
    const trade: Trade = {
      tradeNo: `2027010122001${String(this.trades.size + 1).padStart(15, '0')}`,
      outTradeNo: request.out_trade_no!,
      subject: request.subject!,
      body: request.body,
      amount,
      status: 'WAIT_BUYER_PAY',
      notifies: request.notify_url !== undefined,
      refunds: new Map(),
    };
    this.trades.set(trade.outTradeNo, trade);
    return trade;
  }

  /** Whether money moved. */
  private refund(trade: Trade, requestNo: string, amount: number) {
    if (trade.refunds.get(requestNo) === amount) return false;
    if (trade.refunds.has(requestNo)) throw new AlipayFailure('ACQ.DISCORDANT_REPEAT_REQUEST');
    if (this.refusesRefunds) throw new AlipayFailure(this.refusesRefunds);
    if (trade.status === 'TRADE_FINISHED') throw new AlipayFailure('ACQ.TRADE_HAS_FINISHED');
    if (trade.status !== 'TRADE_SUCCESS') throw new AlipayFailure('ACQ.TRADE_STATUS_ERROR');
    if (!(refundedOf(trade) + amount <= trade.amount)) throw new AlipayFailure('ACQ.REFUND_AMT_NOT_EQUAL_TOTAL');
    trade.refunds.set(requestNo, amount);
    if (refundedOf(trade) === trade.amount) trade.status = 'TRADE_CLOSED';
    this.rows.push({ ...trade, at: Date.now(), amount: -amount, requestNo });
    const cumulative = yuan(refundedOf(trade));
    this.notify(trade, { out_biz_no: requestNo, refund_fee: cumulative, gmt_refund: beijingTime(Date.now()) });
    return true;
  }

  private sales() {
    return [...this.trades.values()].map((trade) => ({
      gmt_create: beijingTime(trade.paidAt ?? Date.now()),
      gmt_pay: trade.paidAt === undefined ? undefined : beijingTime(trade.paidAt),
      alipay_order_no: trade.tradeNo,
      merchant_order_no: trade.outTradeNo,
      goods_title: trade.subject,
      goods_memo: trade.body,
      total_amount: yuan(trade.amount),
      refund_amount: yuan(refundedOf(trade)),
    }));
  }

  private movements() {
    return this.rows.map(({ at, tradeNo, outTradeNo, amount }, index) => ({
      trans_dt: beijingTime(at),
      account_log_id: String(300_000_000_000 + index),
      alipay_order_no: tradeNo,
      merchant_order_no: outTradeNo,
      trans_amount: yuan(amount),
      ...(amount < 0 ? { direction: '支出', type: '交易退款' } : { direction: '收入', type: '在线支付' }),
    }));
  }

  private page(request: Request, rows: { gmt_create?: string; trans_dt?: string }[]) {
    if (this.refusesLists) throw new AlipayFailure('isv.insufficient-isv-permissions');
    const { start_time: start = '', end_time: end = '', page_no = '1', page_size = '2000' } = request;
    if (!(Date.parse(end) - Date.parse(start) <= 31 * 86_400_000)) throw new AlipayFailure('ILLEGAL_ARGUMENT');
    const within = rows.filter(({ gmt_create, trans_dt = gmt_create! }) => start <= trans_dt && trans_dt < end);
    const detail_list = within.slice((Number(page_no) - 1) * Number(page_size)).slice(0, Number(page_size));
    return { page_no, page_size, total_size: String(within.length), detail_list };
  }

  private link(day: string) {
    if (day >= beijingTime(Date.now()).slice(0, 10)) throw new AlipayFailure('BILL_NOT_EXIST');
    if (this.rowsOf(day).length === 0) throw new AlipayFailure('NO_BILL_DATA');
    const token = randomUUID();
    this.links.set(token, { day, at: Date.now() });
    return { bill_download_url: `${this.billOrigin ?? this.url}/bill?token=${token}` };
  }

  private rowsOf(day: string) {
    return this.rows.filter(({ at }) => beijingTime(at).startsWith(day));
  }

  private trade(outTradeNo = '') {
    const trade = this.trades.get(outTradeNo);
    if (!trade) throw new AlipayFailure('ACQ.TRADE_NOT_EXIST');
    return trade;
  }

  private notify(trade: Trade, more: Record<string, string> = {}) {
    const fields = {
      notify_id: randomUUID(),
      trade_no: trade.tradeNo,
      out_trade_no: trade.outTradeNo,
      trade_status: trade.status,
      total_amount: yuan(trade.amount),
      subject: trade.subject,
      ...(trade.body === undefined ? {} : { body: trade.body }),
      ...more,
    };
    if (trade.notifies) this.announce(() => signAlipayNotice(fields));
  }
}
