import type { AlipaySdk } from 'alipay-sdk';
import { invalidSignature, type News } from '../news.js';
import { NoAnswer } from '../remote.js';
import { purchaseIn } from './order-body.js';
import { findRefund } from './refunds.js';
import { findTrade } from './trades.js';

export async function newsOf(sdk: AlipaySdk, rawBody: Buffer): Promise<News[]> {
  const fields = Object.fromEntries(new URLSearchParams(rawBody.toString()));
  // The SDK would let the sender choose SHA-1, and Alipay may sign other applications' notifications with this key.
  if (fields.sign_type !== 'RSA2' || fields.app_id !== sdk.config.appId || !sdk.checkNotifySignV2(fields)) {
    throw invalidSignature('Alipay');
  }
  const { out_trade_no: paymentId, out_biz_no: refundId } = fields;
  if (!purchaseIn(fields.body) || paymentId === undefined) return [];

  // A query can lag behind a notification. Refusing it makes Alipay send it again.
  const trade = await findTrade(sdk, paymentId);
  if (!trade || (trade.outcome.status === 'unknown' && fields.trade_status !== 'WAIT_BUYER_PAY')) {
    throw new NoAnswer('not_visible_yet');
  }
  const charge: News = { ...trade, kind: 'charge', paymentId };
  if (!refundId || !fields.gmt_refund) return [charge];
  const refund = await findRefund(sdk, paymentId, refundId);
  if (!refund) throw new NoAnswer('not_visible_yet');
  return [charge, { ...refund, paymentId }];
}
