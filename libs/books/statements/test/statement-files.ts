import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import iconv from 'iconv-lite';
import { toDecimal } from '#core/money';
import type { StatementFormat } from '../src/index.js';

/** A payment or refund as a provider would list it. The Chinese bills are always in CNY. */
export interface Entry {
  readonly kind: 'payment' | 'refund';
  /** Unique to the entry, and all digits; the provider's ids for the entry are made from it. */
  readonly serial: string;
  readonly paymentRef: string;
  readonly orderId: string;
  readonly refundId?: string;
  readonly amountMinor: number;
  /** Charged on a payment, given back on a refund. */
  readonly feeMinor: number;
  readonly currency: string;
  readonly occurredAt: number;
  readonly description?: string;
}

export const GENERATED_FORMATS = ['stripe', 'alipay_trade', 'alipay_signcustomer', 'wechatpay', 'csv'] as const;

/** Reads what `statementLines('csv', …)` writes. */
export const GENERATED_MAPPING = {
  timeZone: 'UTC',
  columns: { time: 'Date', kind: 'Type', amount: 'Amount', fee: 'Fee', currency: 'Currency', orderId: 'Order' },
  kinds: { Sale: 'payment', Return: 'refund' },
};

const START = Date.UTC(2025, 2, 10);
const CHINA_OFFSET_MS = 8 * 3_600_000;
const LINES_PER_WRITE = 1000;

/** The same entries every time, a second apart. Every tenth refunds part of the payment before it. */
export function* sampleEntries(count: number): Generator<Entry> {
  for (let index = 0; index < count; index += 1) {
    const isRefund = index % 10 === 9;
    const order = String(isRefund ? index : index + 1).padStart(12, '0');
    const amountMinor = isRefund ? 50 : 100 + ((index * 7919) % 50_000);
    yield {
      kind: isRefund ? 'refund' : 'payment',
      serial: String(index + 1).padStart(12, '0'),
      paymentRef: `2025031022001401${order}`,
      orderId: `pay_${order.padStart(32, 'a')}`,
      refundId: isRefund ? `ref_${order.padStart(32, 'b')}` : undefined,
      amountMinor,
      feeMinor: Math.round(amountMinor * 0.006),
      currency: 'CNY',
      occurredAt: START + index * 1000,
      description: '会员月卡',
    };
  }
}

interface Sums {
  count: number;
  amountMinor: number;
  feeMinor: number;
}

interface Writer {
  readonly head: readonly string[];
  row(entry: Entry): string;
  tail(sums: Record<Entry['kind'], Sums>): readonly string[];
}

const yuan = (amountMinor: number) => toDecimal({ amountMinor, currency: 'CNY' });
const clock = (instant: number) => new Date(instant).toISOString().slice(0, 19).replace('T', ' ');
const chinaClock = ({ occurredAt }: Entry) => clock(occurredAt + CHINA_OFFSET_MS);
const signed = ({ kind }: Entry, minor: number) => (kind === 'refund' ? -minor : minor);
const decimal = (entry: Entry, minor: number) => toDecimal({ ...entry, amountMinor: signed(entry, minor) });
const alipayHead = (subject: string) => [`#支付宝${subject}明细查询`, '#账号：[20880000000000010156]', '#----------'];

const WRITERS: Record<StatementFormat, Writer> = {
  stripe: {
    head: [
      'balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,payment_intent_id,' +
        'payment_metadata[paymentId],refund_metadata[refundId]',
    ],
    row: (entry) =>
      [
        `txn_${entry.serial}`,
        clock(entry.occurredAt),
        entry.currency.toLowerCase(),
        ...[entry.amountMinor, entry.feeMinor, entry.amountMinor - entry.feeMinor].map((n) => decimal(entry, n)),
        entry.kind === 'refund' ? `refund,re_${entry.serial}` : `charge,ch_${entry.serial}`,
        entry.paymentRef,
        entry.orderId,
        entry.refundId,
      ].join(','),
    tail: () => [],
  },
  alipay_trade: {
    head: [
      ...alipayHead('业务'),
      '支付宝交易号,商户订单号,业务类型,商品名称,创建时间,完成时间,门店编号,门店名称,操作员,终端号,对方账户,订单金额（元）,' +
        '商家实收（元）,支付宝红包（元）,集分宝（元）,支付宝优惠（元）,商家优惠（元）,券核销金额（元）,券名称,' +
        '商家红包消费金额（元）,卡消费金额（元）,退款批次号/请求号,服务费（元）,分润（元）,备注',
    ],
    row(entry) {
      const [time, amount] = [chinaClock(entry), yuan(signed(entry, entry.amountMinor))];
      return (
        `${entry.paymentRef}\t,${entry.orderId}\t,${entry.kind === 'refund' ? '退款' : '交易'}\t,` +
        `${entry.description ?? ''},${time},${time},\t,\t,\t,\t,\t,${amount},${amount},0.00,0.00,0.00,0.00,0.00,,` +
        `0.00\t,0.00,${entry.refundId ?? ''}\t,${yuan(-signed(entry, entry.feeMinor))},0.00,`
      );
    },
    tail: ({ payment, refund }) => [
      '#----------',
      `#交易合计：${payment.count}笔，商家实收共${yuan(payment.amountMinor)}元，商家优惠共0.00元`,
      `#退款合计：${refund.count}笔，商家实收退款共${yuan(-refund.amountMinor)}元，商家优惠退款共0.00元`,
    ],
  },
  alipay_signcustomer: {
    head: [
      ...alipayHead('账务'),
      '账务流水号,业务流水号,商户订单号,商品名称,发生时间,对方账号,收入金额（+元）,支出金额（-元）,账户余额（元）,交易渠道,业务类型,备注',
    ],
    row(entry) {
      const amount = yuan(entry.amountMinor);
      const rest = entry.kind === 'refund' ? `0.00,-${amount},,支付宝,交易退款` : `${amount},0.00,,支付宝,在线支付`;
      const ids = `3${entry.serial}\t,${entry.paymentRef}\t,${entry.orderId}\t`;
      return `${ids},${entry.description ?? ''}\t,${chinaClock(entry)},\t,${rest},`;
    },
    tail: ({ payment, refund }) => [
      '#----------',
      `#支出合计：${refund.count}笔，共${yuan(-refund.amountMinor)}元`,
      `#收入合计：${payment.count}笔，共${yuan(payment.amountMinor)}元`,
    ],
  },
  wechatpay: {
    head: [
      '交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,' +
        '应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,' +
        '手续费,费率,订单金额,申请退款金额,费率备注',
    ],
    row(entry) {
      const isRefund = entry.kind === 'refund';
      const [paid, refunded] = isRefund ? ['0.00', yuan(entry.amountMinor)] : [yuan(entry.amountMinor), '0.00'];
      const refund = isRefund
        ? [`5${entry.serial}`, entry.refundId, refunded, '0.00', 'ORIGINAL', 'SUCCESS']
        : ['0', '0', refunded, '0.00', '', ''];
      const cells = [
        ...[chinaClock(entry), 'wx01', '1900000001', '0', '', entry.paymentRef, entry.orderId, 'openid', 'JSAPI'],
        ...[isRefund ? 'REFUND' : 'SUCCESS', 'OTHERS', 'CNY', paid, '0.00', ...refund, entry.description, ''],
        ...[`${yuan(signed(entry, entry.feeMinor))}000`, '0.60%', paid, refunded, ''],
      ];
      return `\`${cells.join(',`')}`;
    },
    tail({ payment, refund }) {
      const [paid, refunded] = [yuan(payment.amountMinor), yuan(refund.amountMinor)];
      const fees = yuan(payment.feeMinor - refund.feeMinor);
      return [
        '总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额',
        `\`${[payment.count + refund.count, paid, refunded, '0.00', fees, paid, refunded].join(',`')}`,
      ];
    },
  },
  csv: {
    head: ['Date,Type,Amount,Fee,Currency,Order'],
    row: (entry) =>
      [
        clock(entry.occurredAt),
        entry.kind === 'refund' ? 'Return' : 'Sale',
        decimal(entry, entry.amountMinor),
        decimal(entry, entry.feeMinor),
        entry.currency,
        entry.orderId,
      ].join(','),
    tail: () => [],
  },
};

/** A statement of these entries as its provider writes it, totals included. */
export function* statementLines(format: StatementFormat, entries: Iterable<Entry>): Generator<string> {
  const writer = WRITERS[format];
  const sums = {
    payment: { count: 0, amountMinor: 0, feeMinor: 0 },
    refund: { count: 0, amountMinor: 0, feeMinor: 0 },
  };
  yield* writer.head;
  for (const entry of entries) {
    sums[entry.kind].count += 1;
    sums[entry.kind].amountMinor += entry.amountMinor;
    sums[entry.kind].feeMinor += entry.feeMinor;
    yield writer.row(entry);
  }
  yield* writer.tail(sums);
}

/** Writes any number of entries in flat memory, in the provider's encoding. */
export async function writeStatement(path: string, format: StatementFormat, entries: Iterable<Entry>) {
  const encode = (lines: string[]) => iconv.encode(lines.join(''), format.startsWith('alipay') ? 'gbk' : 'utf8');
  function* chunks() {
    const lines: string[] = [];
    for (const line of statementLines(format, entries)) {
      if (lines.push(`${line}\r\n`) === LINES_PER_WRITE) yield encode(lines.splice(0));
    }
    yield encode(lines);
  }
  await pipeline(chunks(), createWriteStream(path));
}
