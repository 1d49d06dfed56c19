import type { AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { toDecimal } from '#money';
import type { Outcome, RefundOrder, Succeeded } from '../provider.js';
import type { ProviderRecord } from '../records.js';
import { NoAnswer } from '../remote.js';
import { BusinessError, businessError, call, query, read, yuan } from './api.js';

// Only refusals that hold for good. After one that passes, such as an empty balance, a stalled request could succeed.
const FINAL_REFUSALS = new Set([
  'ACQ.NOT_ALLOW_PARTIAL_REFUND',
  'ACQ.REASON_TRADE_REFUND_FEE_ERR',
  'ACQ.REFUND_AMT_NOT_EQUAL_TOTAL',
  'ACQ.REFUND_FEE_ERROR',
  'ACQ.TRADE_HAS_CLOSE',
  'ACQ.TRADE_HAS_FINISHED',
  'ACQ.TRADE_NOT_ALLOW_REFUND',
  'ACQ.TRADE_STATUS_ERROR',
]);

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

/** Alipay pays each request number of a trade once, so sending it again is safe however late. */
export async function refund(sdk: AlipaySdk, { refundId, amountMinor, charge }: RefundOrder): Promise<Outcome> {
  const body = {
    out_trade_no: charge.paymentId,
    out_request_no: refundId,
    refund_amount: toDecimal({ amountMinor, currency: charge.currency }),
  };
  const reply = await call(sdk, 'trade/refund', { body }).catch(businessError);
  const error = reply instanceof BusinessError ? reply : undefined;
  if (!error && read(refundReply, reply).fund_change === 'Y') return refunded(refundId);

  const earlier = await findRefund(sdk, charge.paymentId, refundId);
  if (earlier && earlier.amountMinor !== amountMinor) throw new NoAnswer('order_mismatch');
  if (earlier) return earlier.outcome;
  if (error && FINAL_REFUSALS.has(error.reason)) return { status: 'failed', code: error.code };
  return { status: 'unknown', code: error?.code ?? 'processing' };
}
