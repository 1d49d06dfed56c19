import type { IdKind } from '#context/identity';
import { userKeyOfId, userStream } from '#core/ledger';
import { notFound } from '#core/refusal';

export const PAYMENT_ID: IdKind = { prefix: 'pay', subject: 'payment' };
export const REFUND_ID: IdKind = { prefix: 'ref', subject: 'refund' };
export const QUOTE_ID: IdKind = { prefix: 'quo', subject: 'quote' };
export const MANDATE_ID: IdKind = { prefix: 'man', subject: 'mandate' };

/** The stream that holds a payment or refund, whose id embeds its user's key. */
export function streamOf(id: string): string {
  return userStream(ownerKeyOf(id));
}

export function ownerKeyOf(id: string): string {
  const userKey = userKeyOfId(id);
  if (userKey === undefined) throw notFound('payment');
  return userKey;
}
