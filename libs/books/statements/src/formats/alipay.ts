import { CNY, type Cursor } from '../cursor.js';
import { quoted } from '../refusals.js';
import type { RowKind } from '../statement.js';
import { AlipayNotes } from './alipay-notes.js';
import { checkDirection, chinaTime, type Layout, type ParsedRow, type RowReader } from './layout.js';

function withNotes<C extends string, Label extends string>(
  labels: readonly Label[],
  read: (cursor: Cursor<C>, notes: AlipayNotes<Label>) => ParsedRow,
): (cursor: Cursor<C>) => RowReader {
  return (cursor) => {
    const notes = new AlipayNotes(cursor, labels);
    return {
      consumeNonRow: () => notes.consumeNonRow(),
      read: () => read(cursor, notes),
      finish: () => notes.finish(),
    };
  };
}

const TRADE_COLUMNS = {
  trade: ['支付宝交易号'],
  orderId: ['商户订单号'],
  category: ['业务类型'],
  description: ['商品名称'],
  time: ['完成时间'],
  createdAt: ['创建时间'],
  amount: ['订单金额（元）'],
  received: ['商家实收（元）'],
  refundId: ['退款批次号/请求号', '退款批次号'],
  fee: ['服务费（元）'],
  shared: ['分润（元）'],
  discount: ['商家优惠（元）'],
  coupon: ['券核销金额（元）'],
  redPacket: ['商家红包消费金额（元）'],
  card: ['卡消费金额（元）'],
  alipayDiscount: ['支付宝优惠（元）'],
  alipayRedPacket: ['支付宝红包（元）'],
  points: ['集分宝（元）'],
};
type TradeColumn = keyof typeof TRADE_COLUMNS;

const REDUCTIONS = ['discount', 'coupon', 'redPacket', 'card', 'alipayDiscount', 'alipayRedPacket', 'points'] as const;

/** The bill's totals cover only what was received, so nothing else would notice a changed order amount. */
function checkReceived(cursor: Cursor<TradeColumn>, shortfallMinor: number): void {
  if (shortfallMinor === 0) return;
  const reductionsMinor = REDUCTIONS.reduce((sum, column) => sum + Math.abs(cursor.minor(column, CNY) ?? 0), 0);
  if (shortfallMinor > 0 && (shortfallMinor <= reductionsMinor || !cursor.has('discount'))) return;
  throw cursor.refuse('amount', 'totals_differ', 'is not what the merchant received (商家实收) plus its discounts.');
}

function readTrade(cursor: Cursor<TradeColumn>, notes: AlipayNotes<'交易合计' | '退款合计'>): ParsedRow {
  const category = cursor.word('category');
  if (category !== '交易' && category !== '退款')
    throw cursor.refuse('category', 'kind_unknown', 'is not 交易 or 退款.');
  const kind = category === '交易' ? 'payment' : 'refund';
  const grossMinor = cursor.requiredMinor('amount', CNY);
  const receivedMinor = cursor.requiredMinor('received', CNY);
  checkDirection(cursor, 'amount', kind, grossMinor);
  checkDirection(cursor, 'received', kind, receivedMinor);
  checkReceived(cursor, Math.abs(grossMinor) - Math.abs(receivedMinor));
  // A payment costs a fee and a refund gives it back, whichever sign the bill writes them with.
  const cost = (minor: number): number => (kind === 'payment' ? 1 : -1) * Math.abs(minor);
  const paymentRef = cursor.id('trade') ?? cursor.missing('trade');
  const refundId = kind === 'refund' ? cursor.id('refundId') : undefined;
  const movement: ParsedRow = {
    key: `alipay_trade\n${kind}\n${paymentRef}\n${refundId ?? ''}`,
    kind,
    category,
    currency: CNY,
    grossMinor,
    feeMinor: cost(cursor.requiredMinor('fee', CNY)),
    deductionMinor: grossMinor - receivedMinor + cost(cursor.minor('shared', CNY) ?? 0),
    occurredAt: cursor.time('time'),
    paymentRef,
    orderId: cursor.id('orderId'),
    refundId,
    description: cursor.description('description'),
  };
  notes.count(`${category}合计`, receivedMinor, cursor.minor('discount', CNY));
  return movement;
}

export const alipayTrade: Layout<TradeColumn> = {
  format: 'alipay_trade',
  title: 'an Alipay trade bill',
  columns: TRADE_COLUMNS,
  required: ['trade', 'orderId', 'category', 'time', 'amount', 'received', 'refundId', 'fee'],
  amounts: ['amount', 'received', 'fee', 'shared', ...REDUCTIONS],
  times: ['time', 'createdAt'],
  timeZone: chinaTime,
  open: withNotes(['交易合计', '退款合计'], readTrade),
};

const ACCOUNT_COLUMNS = {
  id: ['账务流水号'],
  trade: ['业务流水号'],
  orderId: ['商户订单号'],
  description: ['商品名称'],
  time: ['发生时间'],
  income: ['收入金额（+元）'],
  outgo: ['支出金额（-元）'],
  category: ['业务类型'],
};
type AccountColumn = keyof typeof ACCOUNT_COLUMNS;

// The same word covers a sale and the account's own purchase, so the direction decides too.
const ACCOUNT_KINDS: readonly (readonly [category: RegExp, incoming: RowKind, outgoing: RowKind])[] = [
  [/^(在线支付|交易付款|交易)$/, 'payment', 'other'],
  [/^(交易退款|退款|退款\(交易退款\))$/, 'other', 'refund'],
  [/^(收费|服务费|退费)$/, 'fee', 'fee'],
  [/^提现$/, 'payout_reversal', 'payout'],
  [/^(转账|分账|交易分账)$/, 'transfer', 'transfer'],
];

function readAccount(cursor: Cursor<AccountColumn>, notes: AlipayNotes<'收入合计' | '支出合计'>): ParsedRow {
  const income = cursor.minor('income', CNY);
  const outgo = cursor.minor('outgo', CNY);
  if (income === undefined && outgo === undefined) cursor.missing('income');
  if (income && income < 0) throw cursor.refuse('income', 'sign_wrong', 'is negative, as income.');
  if (income && outgo) throw cursor.refuse('outgo', 'amount_invalid', 'is on a row that also has income.');
  const grossMinor = (income ?? 0) - Math.abs(outgo ?? 0);
  const category = cursor.word('category');
  const kind = ACCOUNT_KINDS.find(([pattern]) => pattern.test(category))?.[grossMinor < 0 ? 2 : 1] ?? 'other';
  if (kind === 'other')
    cursor.warn('category_other', `Some rows of 业务类型 ${quoted(category)} have the kind "other".`);
  const transactionRef = cursor.id('id') ?? cursor.missing('id');
  const movement: ParsedRow = {
    key: `alipay_signcustomer\n${transactionRef}`,
    kind,
    category,
    currency: CNY,
    grossMinor,
    feeMinor: 0,
    occurredAt: cursor.time('time'),
    transactionRef,
    paymentRef: cursor.id('trade'),
    orderId: cursor.id('orderId'),
    description: cursor.description('description'),
  };
  notes.count(grossMinor < 0 ? '支出合计' : '收入合计', grossMinor);
  return movement;
}

export const alipaySigncustomer: Layout<AccountColumn> = {
  format: 'alipay_signcustomer',
  title: 'an Alipay account bill',
  columns: ACCOUNT_COLUMNS,
  required: ['id', 'trade', 'orderId', 'time', 'income', 'outgo', 'category'],
  amounts: ['income', 'outgo'],
  times: ['time'],
  timeZone: chinaTime,
  open: withNotes(['收入合计', '支出合计'], readAccount),
};
