import { roundTo, stepOf } from '../amounts.js';
import { clean, CNY, type Currency, type Cursor } from '../cursor.js';
import { keyOf } from '../header.js';
import { BadValue, quoted, refuseLine } from '../refusals.js';
import {
  checkCount,
  checkSum,
  chinaTime,
  type Layout,
  type ParsedRow,
  type RowReader,
  totalsMissing,
} from './layout.js';

// The ALL, SUCCESS and REFUND bills each have some of these. A second name is that of older bills.
const COLUMNS = {
  time: ['交易时间'],
  refundTime: ['退款申请时间'],
  trade: ['微信订单号'],
  orderId: ['商户订单号'],
  state: ['交易状态'],
  currency: ['货币种类'],
  settled: ['应结订单金额', '总金额'],
  ordered: ['订单金额'],
  refundRef: ['微信退款单号'],
  refundId: ['商户退款单号'],
  refundSettled: ['退款金额'],
  refundOrdered: ['申请退款金额'],
  couponRefund: ['充值券退款金额', '代金券或立减优惠退款金额', '企业红包退款金额'],
  refundState: ['退款状态'],
  description: ['商品名称'],
  fee: ['手续费'],
};
type Column = keyof typeof COLUMNS;

const COUNT = '总交易单数';
const TOTALS = new Map<string, Column>([
  ['应结订单总金额', 'settled'],
  ['总交易额', 'settled'],
  ['退款总金额', 'refundSettled'],
  ['总退款金额', 'refundSettled'],
  ['充值券退款总金额', 'couponRefund'],
  ['总代金券或立减优惠退款金额', 'couponRefund'],
  ['总企业红包退款金额', 'couponRefund'],
  ['手续费总金额', 'fee'],
  ['订单总金额', 'ordered'],
  ['申请退款总金额', 'refundOrdered'],
]);

// A revoked payment is given back whole, and has a row like a refund's.
const KINDS = new Map<string, 'payment' | 'refund'>([
  ['success', 'payment'],
  ['refund', 'refund'],
  ['revoked', 'refund'],
]);

const ESCAPES: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

class WechatPayReader implements RowReader {
  private totalNames: readonly string[] | undefined;
  private totals: { line: number; values: Map<string, bigint> } | undefined;

  constructor(private readonly cursor: Cursor<Column>) {}

  /** Every value starts with a backtick, so a cell without one is the rest of a text that had a comma in it. */
  rejoinCells(cells: readonly string[]): string[] {
    if (!cells[0]?.startsWith('`')) return [...cells];
    const mended: string[] = [];
    for (const cell of cells) {
      const continues = cell !== '' && !cell.startsWith('`');
      mended.push(continues ? [mended.pop(), cell].join(this.cursor.header.delimiter) : cell);
    }
    return mended;
  }

  consumeNonRow(): boolean {
    const { cells, line } = this.cursor;
    if (this.totals)
      throw refuseLine(line, 'row_misplaced', `this row is below the totals on line ${this.totals.line}.`);
    if (this.totalNames) this.totals = { line, values: this.readTotals(this.totalNames) };
    else if (!/\d/.test(this.cursor.raw('time')) && cells.map(keyOf).includes(COUNT))
      this.totalNames = cells.map(keyOf);
    return this.totalNames !== undefined;
  }

  read(): ParsedRow {
    const { cursor } = this;
    const state = cursor.word('state');
    const kind = KINDS.get(state);
    if (!kind) throw cursor.refuse('state', 'kind_unknown', 'is not SUCCESS, REFUND or REVOKED.');
    const isRefund = kind === 'refund';
    if (isRefund && !cursor.has('refundSettled')) throw cursor.refuse('state', 'column_missing', 'needs 退款金额.');
    const currency = cursor.has('currency') ? cursor.currency('currency') : CNY;
    const settledMinor = this.magnitude(isRefund ? 'refundSettled' : 'settled', currency);
    const ordered = isRefund ? 'refundOrdered' : 'ordered';
    const amountMinor = cursor.has(ordered) ? this.magnitude(ordered, currency) : settledMinor;
    const direction = isRefund ? -1 : 1;
    const paymentRef = cursor.id('trade') ?? cursor.missing('trade');
    const orderId = cursor.id('orderId');
    const refundRef = isRefund ? this.refundNumber('refundRef') : undefined;
    return {
      key: `wechatpay\n${kind}\n${paymentRef}\n${orderId ?? ''}\n${refundRef ?? ''}`,
      kind,
      category: state.toUpperCase(),
      currency,
      grossMinor: direction * amountMinor,
      feeMinor: this.fee(currency),
      deductionMinor: direction * (amountMinor - settledMinor),
      // In a REFUND bill, 交易时间 is when the order was paid.
      occurredAt: cursor.time(isRefund && cursor.has('refundTime') ? 'refundTime' : 'time'),
      paymentRef,
      refundRef,
      orderId,
      refundId: isRefund ? this.refundNumber('refundId') : undefined,
      providerStatus: isRefund ? cursor.text('refundState')?.toUpperCase() : undefined,
      description: cursor.description('description')?.replace(/\\(.)/g, (_, char: string) => ESCAPES[char] ?? char),
    };
  }

  finish(rowCount: number): boolean {
    const { cursor, totals } = this;
    const count = totals?.values.get(COUNT);
    if (!totals || count === undefined) throw totalsMissing(cursor, COUNT);
    checkCount(totals.line, COUNT, Number(count) / Number(stepOf(0)), rowCount);
    for (const [name, stated] of totals.values) {
      const column = TOTALS.get(name);
      if (column === undefined || (!cursor.has(column) && stated === 0n)) continue;
      if (!cursor.has(column)) {
        throw refuseLine(totals.line, 'column_missing', `${name} needs the column ${COLUMNS[column].join(' or ')}.`);
      }
      const sum = cursor.sum(column);
      // The fees' total may have two decimals where the rows have five.
      if (stated !== roundTo(sum, stepOf(CNY.digits))) checkSum(totals.line, name, stated, sum);
    }
    return true;
  }

  private readTotals(names: readonly string[]): Map<string, bigint> {
    const { cells, line, amounts } = this.cursor;
    const values = new Map<string, bigint>();
    for (const [index, name] of names.entries()) {
      if (name !== COUNT && !TOTALS.has(name)) continue;
      const text = clean(cells[index] ?? '');
      try {
        values.set(name, amounts.read(text).scaled);
      } catch (error) {
        throw error instanceof BadValue
          ? refuseLine(line, error.code, `${quoted(text)} ${error.message}`, name)
          : error;
      }
    }
    return values;
  }

  private magnitude(column: Column, currency: Currency): number {
    const minor = this.cursor.requiredMinor(column, currency);
    if (minor < 0) throw this.cursor.refuse(column, 'sign_wrong', 'is negative; in this bill even refunds are not.');
    return minor;
  }

  private fee({ digits }: Currency): number {
    const { cursor } = this;
    const exact = cursor.scaled('fee') ?? cursor.missing('fee');
    const rounded = roundTo(exact, stepOf(digits));
    if (rounded !== exact) cursor.warn('fees_rounded', 'Some fees have fractions of a fen, and were rounded.');
    return cursor.toMinor('fee', rounded, digits);
  }

  private refundNumber(column: Column): string | undefined {
    const id = this.cursor.id(column);
    return id === '0' ? undefined : id;
  }
}

export const wechatPay: Layout<Column> = {
  format: 'wechatpay',
  title: 'a WeChat Pay trade bill',
  columns: COLUMNS,
  required: ['time', 'trade', 'orderId', 'state', 'settled', 'fee'],
  amounts: ['settled', 'ordered', 'refundSettled', 'refundOrdered', 'couponRefund', 'fee'],
  times: ['time', 'refundTime'],
  timeZone: chinaTime,
  open: (cursor) => new WechatPayReader(cursor),
};
