import type { AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { toDecimal } from '#core/money';
import type { Cancelled, ProviderOutcome, RefundOrder, Succeeded } from '../provider.js';
import type { ProviderRecord } from '../records.js';
import { checkNotStalled, NoAnswer } from '../remote.js';
import { ABSENCE_FINAL_AFTER_MS, BusinessError, businessError, call, query, read, yuan } from './api.js';
import { refusesRefundForGood } from './refusals.js';

const refundReply = z.object({ fund_change: z.string().nullish() });
const refundState = z.object({ refund_status: z.string().nullish(), refund_amount: yuan.nullish() });

/** Alipay gives a refund no id of its own; its bill shows ours. */
function refunded(refundId: string): Succeeded {
  return { status: 'succeeded', providerRef: refundId };
}

/** Alipay knows of a refund only once it has succeeded. */
export async function findRefund(
  sdk: AlipaySdk,
  paymentId: string,
  refundId: string,
): Promise<(ProviderRecord & { kind: 'refund'; outcome: Succeeded }) | undefined> {
  const body = { out_trade_no: paymentId, out_request_no: refundId };
  const found = await query(sdk, 'trade/fastpay/refund/query', body, refundState);
  if (found?.refund_status !== 'REFUND_SUCCESS') return undefined;
  const money = { amountMinor: read(z.number(), found.refund_amount), currency: 'CNY' };
  return { kind: 'refund', providerRef: refundId, paymentId, refundId, ...money, outcome: refunded(refundId) };
}

async function earlierRefund(sdk: AlipaySdk, order: RefundOrder): Promise<Succeeded | undefined> {
  const earlier = await findRefund(sdk, order.charge.paymentId, order.refundId);
  if (earlier && earlier.amountMinor !== order.amountMinor) throw new NoAnswer('order_mismatch');
  return earlier?.outcome;
}

/** Alipay pays each request number of a trade once, so sending it again is safe however late. */
export async function refund(sdk: AlipaySdk, order: RefundOrder): Promise<ProviderOutcome> {
  const { refundId, amountMinor, charge, checkedAt = Date.now() } = order;
  const body = {
    out_trade_no: charge.paymentId,
    out_request_no: refundId,
    refund_amount: toDecimal({ amountMinor, currency: charge.currency }),
  };
  checkNotStalled(checkedAt);
  const reply = await call(sdk, 'trade/refund', { body }).catch(businessError);
  const error = reply instanceof BusinessError ? reply : undefined;
  if (!error && read(refundReply, reply).fund_change === 'Y') return refunded(refundId);

  const earlier = await earlierRefund(sdk, order);
  if (earlier) return earlier;
  if (error && refusesRefundForGood(error.reason)) return { status: 'failed', code: error.code };
  return { status: 'unknown', code: error?.code ?? 'processing' };
}

export async function cancelRefund(
  sdk: AlipaySdk,
  order: RefundOrder,
  stoppedAt: number,
): Promise<ProviderOutcome | Cancelled> {
  // The time is read before the query, which may itself stall.
  const absenceIsFinal = Date.now() > stoppedAt + ABSENCE_FINAL_AFTER_MS;
  const earlier = await earlierRefund(sdk, order);
  return earlier ?? (absenceIsFinal ? { status: 'cancelled' } : { status: 'unknown', code: 'not_found' });
}
