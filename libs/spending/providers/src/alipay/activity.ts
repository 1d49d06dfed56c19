import type { AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { DAY_MS, HOUR_MS, toIso } from '#core/time';
import type { Activity, RecordQuery } from '../records.js';
import { NoAnswer } from '../remote.js';
import { BusinessError, call, read, yuan } from './api.js';
import { purchaseIn } from './order-body.js';
import { findTrade } from './trades.js';

type Period = Pick<RecordQuery, 'from' | 'to'>;

const OUR_ORDERS = 'pay_';
const PAGE_ROWS = 2_000;
/** Alipay lists at most 31 days at a time. */
const MAX_PERIOD_MS = 30 * DAY_MS;
const BEIJING_OFFSET_MS = 8 * HOUR_MS;

const toBeijing = (at: number): string =>
  toIso(at + BEIJING_OFFSET_MS)
    .slice(0, 19)
    .replace('T', ' ');

const time = z
  .string()
  .transform((text) => Date.parse(`${text.replace(' ', 'T')}+08:00`))
  .pipe(z.number());

const sale = z.object({
  alipay_order_no: z.string(),
  merchant_order_no: z.string().nullish(),
  total_amount: yuan,
  gmt_create: time,
  gmt_pay: z.string().nullish(),
  goods_memo: z.string().nullish(),
});

const movement = z.object({
  account_log_id: z.string(),
  merchant_order_no: z.string().nullish(),
  trans_amount: z.union([z.string(), z.number()]).transform((amount) => String(amount).replace(/^-/, '')),
  trans_dt: time,
  direction: z.string().nullish(),
  type: z.string().nullish(),
});

async function* rowsOf<Row>(
  sdk: AlipaySdk,
  path: string,
  row: z.ZodType<Row>,
  { from, to }: Period,
): AsyncGenerator<Row> {
  const page = z.object({ detail_list: z.array(row).nullish() });
  for (let start = from; start < to; start += MAX_PERIOD_MS) {
    const period = { start_time: toBeijing(start), end_time: toBeijing(Math.min(to, start + MAX_PERIOD_MS)) };
    for (let number = 1, isFull = true; isFull; number++) {
      const query = { ...period, page_no: String(number), page_size: String(PAGE_ROWS) };
      const rows = read(page, await call(sdk, path, { query })).detail_list ?? [];
      yield* rows;
      isFull = rows.length === PAGE_ROWS;
    }
  }
}

async function* charges(sdk: AlipaySdk, period: Period): AsyncGenerator<Activity> {
  for await (const row of rowsOf(sdk, 'data/bill/sell/query', sale, period)) {
    const { alipay_order_no: providerRef, merchant_order_no: paymentId } = row;
    if (!paymentId?.startsWith(OUR_ORDERS)) continue;
    // An unpaid trade may have been closed, or may yet be collected.
    const outcome = row.gmt_pay
      ? ({ status: 'succeeded', providerRef } as const)
      : (await findTrade(sdk, paymentId))?.outcome;
    if (!outcome) continue;
    yield {
      kind: 'charge',
      providerRef,
      statementRef: providerRef,
      paymentId,
      amountMinor: row.total_amount,
      currency: 'CNY',
      outcome,
      createdAt: row.gmt_create,
      purchase: purchaseIn(row.goods_memo),
    };
  }
}

/**
 * From the account's movements, since the list of sales leaves out a trade from before the period that was refunded in
 * it.
 */
async function* refunds(sdk: AlipaySdk, period: Period): AsyncGenerator<Activity> {
  for await (const row of rowsOf(sdk, 'data/bill/accountlog/query', movement, period)) {
    if (row.direction !== '支出' || !row.type?.includes('退款')) continue;
    const providerRef = row.account_log_id;
    yield {
      kind: 'refund',
      providerRef,
      statementRef: providerRef,
      paymentId: row.merchant_order_no ?? undefined,
      amountMinor: read(yuan, row.trans_amount),
      currency: 'CNY',
      outcome: { status: 'succeeded', providerRef },
      createdAt: row.trans_dt,
      isUnnamed: true,
    };
  }
}

async function during(sdk: AlipaySdk, period: Period): Promise<Activity[]> {
  const found: Activity[] = [];
  for (const records of [charges, refunds]) for await (const record of records(sdk, period)) found.push(record);
  return found;
}

/** Alipay needs an end date, so this asks for period after period until it has no more, or refuses a future date. */
async function after(sdk: AlipaySdk, from: number): Promise<Activity[]> {
  const to = from + MAX_PERIOD_MS;
  const found = await during(sdk, { from, to }).catch((error: unknown): Activity[] => {
    if (error instanceof BusinessError) return [];
    throw error;
  });
  return found.length === 0 ? found : found.concat(await after(sdk, to));
}

/** Undefined when Alipay refuses, as it does an application that has not been given the merchant's bill queries. */
export async function activity(sdk: AlipaySdk, { from, to }: Period): Promise<Activity[] | undefined> {
  try {
    if (to < Infinity) return await during(sdk, { from, to });
    const soon = Math.max(from, Date.now()) + HOUR_MS;
    return (await during(sdk, { from, to: soon })).concat(await after(sdk, soon));
  } catch (error) {
    if (error instanceof BusinessError || (error instanceof NoAnswer && error.code === 'credentials_refused'))
      return undefined;
    throw error;
  }
}
