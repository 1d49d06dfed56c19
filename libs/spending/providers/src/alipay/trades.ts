import type { AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { sameMoney, toDecimal } from '#core/money';
import type { Cancelled, ChargeOrder, ProviderOutcome } from '../provider.js';
import type { ProviderRecord } from '../records.js';
import { NoAnswer, SEND_WINDOW_MS } from '../remote.js';
import { ABSENCE_FINAL_AFTER_MS, BusinessError, businessError, call, query, yuan } from './api.js';
import { type AlipayOptions, PRODUCT_CODE } from './options.js';
import { bodyOf } from './order-body.js';
import { declinesPayment } from './refusals.js';

const trade = z.object({
  trade_no: z.string(),
  trade_status: z.enum(['WAIT_BUYER_PAY', 'TRADE_SUCCESS', 'TRADE_FINISHED', 'TRADE_CLOSED']),
  total_amount: yuan,
  send_pay_date: z.string().nullish(),
});

function tradeOutcome(found: z.infer<typeof trade>): ProviderOutcome | Cancelled {
  const { trade_no: providerRef, trade_status: status } = found;
  if (status === 'WAIT_BUYER_PAY') return { status: 'unknown', code: 'processing', providerRef };
  // A trade also closes when it is refunded in full. Only the date of payment tells the two apart.
  return status === 'TRADE_CLOSED' && !found.send_pay_date
    ? { status: 'cancelled' }
    : { status: 'succeeded', providerRef };
}

export async function findTrade(sdk: AlipaySdk, paymentId: string): Promise<ProviderRecord | undefined> {
  const found = await query(sdk, 'trade/query', { out_trade_no: paymentId }, trade);
  if (!found) return undefined;
  const money = { amountMinor: found.total_amount, currency: 'CNY' };
  return { kind: 'charge', providerRef: found.trade_no, paymentId, ...money, outcome: tradeOutcome(found) };
}

async function standing(sdk: AlipaySdk, order: ChargeOrder): Promise<ProviderOutcome | Cancelled | undefined> {
  const record = await findTrade(sdk, order.paymentId);
  if (record && !sameMoney(record, order)) throw new NoAnswer('order_mismatch');
  return record?.outcome;
}

/** Uses `close`, never Alipay's `cancel`: that would refund a trade which another instance has just seen paid. */
async function closeIfOpen(sdk: AlipaySdk, order: ChargeOrder): Promise<ProviderOutcome | Cancelled | undefined> {
  const outcome = await standing(sdk, order);
  if (outcome?.status !== 'unknown') return outcome;
  const closed = await call(sdk, 'trade/close', { body: { out_trade_no: order.paymentId } }).catch(businessError);
  return closed instanceof BusinessError ? ((await standing(sdk, order)) ?? outcome) : { status: 'cancelled' };
}

export async function cancel(sdk: AlipaySdk, order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
  // The time is read before the query, which may itself stall.
  const absenceIsFinal = order.providerRef === undefined && Date.now() > order.authorizedAt + ABSENCE_FINAL_AFTER_MS;
  const outcome = await closeIfOpen(sdk, order);
  return outcome ?? (absenceIsFinal ? { status: 'cancelled' } : { status: 'unknown', code: 'not_found' });
}

export async function pay(
  sdk: AlipaySdk,
  order: ChargeOrder,
  options: AlipayOptions,
): Promise<ProviderOutcome | Cancelled> {
  const body = {
    out_trade_no: order.paymentId,
    total_amount: toDecimal(order),
    // Alipay's reference rules out these three characters.
    subject: order.merchantId.replace(/[/=&]/g, ' '),
    body: bodyOf(order),
    product_code: PRODUCT_CODE,
    agreement_params: { agreement_no: order.route.method },
    timeout_express: '30m',
    notify_url: options.notifyUrl,
  };
  // Nothing may be awaited between this check and the signing.
  if (Date.now() > order.authorizedAt + SEND_WINDOW_MS) return cancel(sdk, order);
  const reply = await call(sdk, 'trade/pay', { body }).catch(businessError);

  const error = reply instanceof BusinessError ? reply : undefined;
  if (error && declinesPayment(error.reason)) {
    // A declined trade can be paid again under the same number until it is closed.
    const outcome = await closeIfOpen(sdk, order);
    return outcome && outcome.status !== 'cancelled' ? outcome : { status: 'failed', code: error.code };
  }
  // Even a successful reply may only mean that Alipay will try to collect.
  return (await standing(sdk, order)) ?? { status: 'unknown', code: error?.code ?? 'not_found' };
}
