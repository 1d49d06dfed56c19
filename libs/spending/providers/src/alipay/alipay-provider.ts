import type { AlipaySdk } from 'alipay-sdk';
import type { Money } from '#core/money';
import type { Refusal } from '#core/refusal';
import type { ProviderDescriptor } from '../descriptor.js';
import { checkChargeOrder, checkShapes, type Eligibility, type References } from '../eligibility.js';
import { checkNewsSize, type News, type NewsSource } from '../news.js';
import type {
  Cancelled,
  ChargeOrder,
  ChargeOutcome,
  Failed,
  ProviderOutcome,
  Provider,
  RefundOrder,
} from '../provider.js';
import type { Activity, BillRequest, BillResult, ProviderRecord, RecordQuery, Records } from '../records.js';
import { orUnavailable, orUnknown } from '../remote.js';
import { activity } from './activity.js';
import { connect, LIVE_URL } from './api.js';
import { downloadBill } from './bills.js';
import { newsOf } from './news.js';
import { alipayEnvironment, type AlipayOptions } from './options.js';
import { cancelRefund, findRefund, refund } from './refunds.js';
import { cancel, findTrade, pay } from './trades.js';

const MAX_FEN = 100_000_000_00;

const SHAPES = {
  method: { pattern: /^\d{20,64}$/, expected: 'an Alipay agreement number, of 20 or more digits' },
  customer: { pattern: /^$/, expected: 'left out, since the agreement names the Alipay user' },
  destination: { pattern: /^$/, expected: 'left out, since Alipay payments go to our own account' },
};

export const ALIPAY: ProviderDescriptor = {
  name: 'alipay',
  merchantAccount: SHAPES.destination,
  statementFormats: ['alipay_trade', 'alipay_signcustomer'],
  billZone: 'Asia/Shanghai',
  sendsWebhooks: true,
  setup: {
    ownsVariable: (name) => name.startsWith('ALIPAY_'),
    createAdapter: (settings) => new AlipayProvider(settings.parse(alipayEnvironment)),
  },
};

export class AlipayProvider implements Provider, NewsSource, Records, Eligibility {
  readonly name = ALIPAY.name;
  readonly acknowledgement = 'success';
  readonly account: string;
  readonly sandbox: boolean;
  // A # field, so that logging the provider cannot print its keys.
  readonly #options: AlipayOptions;
  #sdk?: Promise<AlipaySdk>;

  constructor(options: AlipayOptions) {
    this.#options = options;
    this.account = options.appId;
    this.sandbox = new URL(options.baseUrl ?? LIVE_URL).hostname.endsWith('.alipaydev.com');
  }

  checkReferences(references: References): Refusal | undefined {
    return checkShapes(references, SHAPES);
  }

  checkAmount({ amountMinor, currency }: Money): Failed | undefined {
    if (currency !== 'CNY') return { status: 'failed', code: 'currency_not_supported' };
    if (amountMinor < 1) return { status: 'failed', code: 'amount_too_small' };
    return amountMinor > MAX_FEN ? { status: 'failed', code: 'amount_too_large' } : undefined;
  }

  async charge(order: ChargeOrder): Promise<ChargeOutcome> {
    return checkChargeOrder(this, order) ?? orUnknown(pay(await this.#alipay(), order, this.#options));
  }

  async cancel(order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
    if (order.providerRef === undefined && checkChargeOrder(this, order)) return { status: 'cancelled' };
    return orUnknown(cancel(await this.#alipay(), order));
  }

  async refund(order: RefundOrder): Promise<ProviderOutcome> {
    return orUnknown(refund(await this.#alipay(), order));
  }

  async cancelRefund(order: RefundOrder, stoppedAt: number): Promise<ProviderOutcome | Cancelled> {
    return orUnknown(cancelRefund(await this.#alipay(), order, stoppedAt));
  }

  async readNews(rawBody: Buffer): Promise<News[]> {
    checkNewsSize(rawBody);
    return orUnavailable('Alipay', newsOf(await this.#alipay(), rawBody));
  }

  async lookUp(order: ChargeOrder | RefundOrder): Promise<ProviderRecord | undefined> {
    const sdk = await this.#alipay();
    const record =
      'refundId' in order ? findRefund(sdk, order.charge.paymentId, order.refundId) : findTrade(sdk, order.paymentId);
    return orUnavailable('Alipay', record);
  }

  async activity(period: Pick<RecordQuery, 'from' | 'to'>): Promise<Activity[] | undefined> {
    return orUnavailable('Alipay', activity(await this.#alipay(), period));
  }

  async downloadBill(request: BillRequest): Promise<BillResult> {
    return orUnavailable('Alipay', downloadBill(await this.#alipay(), request));
  }

  #alipay(): Promise<AlipaySdk> {
    return (this.#sdk ??= connect(this.#options));
  }
}
