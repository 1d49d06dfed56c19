import type { IdKind } from '#context/identity';
import { recallCorrected, type RecordedEvent, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { notFound } from '#core/refusal';
import type { Intent, LostChargeFound, OrderUsed, PaymentEvent, RefundReasonRead, RetryEvent } from './events.js';
import { evolvePayment, type Payment, type PaymentDraft } from './payment.js';
import type { QuoteRegistered } from './quotes.js';

export const PAYMENT_ID: IdKind = { prefix: 'pay', subject: 'payment' };
export const REFUND_ID: IdKind = { prefix: 'ref', subject: 'refund' };
export const QUOTE_ID: IdKind = { prefix: 'quo', subject: 'quote' };
export const MANDATE_ID: IdKind = { prefix: 'man', subject: 'mandate' };

export type FiledEvent = PaymentEvent | RetryEvent | RefundReasonRead | QuoteRegistered | LostChargeFound | OrderUsed;

/** The keys under which an order is known: its number at its merchant, and its quote. */
export function orderKeys({ merchantId, reference, quoteId }: Intent): string[] {
  const keys = reference === undefined ? [] : [orderKey(merchantId, reference)];
  if (quoteId !== undefined) keys.push(quoteKey(quoteId));
  return keys;
}

/** One payment asks for its order's key five times in a row. */
let lastOrder = { merchantId: '', reference: '', key: '' };

/** Numbers that differ only in case, width, spaces or punctuation share a key, so one look-up finds them all. */
export function orderKey(merchantId: string, reference: string): string {
  if (reference !== lastOrder.reference || merchantId !== lastOrder.merchantId) {
    const plain = reference
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\p{P}\p{Z}\p{C}]/gu, '');
    lastOrder = { merchantId, reference, key: `order ${merchantId} ${plain}` };
  }
  return lastOrder.key;
}

export function quoteKey(quoteId: string): string {
  return `quote ${quoteId}`;
}

export function wordsKey(digest: string, day: number): string {
  return `words ${digest} ${day}`;
}

export function lostKey(paymentId: string): string {
  return `lost ${paymentId}`;
}

/** Where each refund and dispute of the user begins and ends. */
export const AFTERMATH_KEY = 'aftermath';

/** Holds no state. Payments are recalled by key, so a user's state is no larger for having made many. */
export const historySlice: Slice<null, FiledEvent> = {
  name: 'payment-history',
  version: 3,
  streams: USER_STREAMS,
  initial: () => null,
  evolve: () => undefined,
  keysOf(event) {
    switch (event.type) {
      // Only payments that got in are filed under their order, so a looping agent cannot make its history long.
      case 'ConfirmationRequested':
      case 'PaymentAuthorized':
        return [event.paymentId, ...orderKeys(event)];
      case 'PaymentRecovered':
        return [event.paymentId, ...orderKeys(event), ...(event.requestLost ? [lostKey(event.paymentId)] : [])];
      case 'RefundProposed':
      case 'RefundRequested':
        return [event.paymentId, event.refundId, AFTERMATH_KEY];
      case 'RefundDeclined':
      case 'Refunded':
      case 'RefundFailed':
      case 'DisputeOpened':
      case 'DisputeClosed':
        return [event.paymentId, AFTERMATH_KEY];
      case 'IdempotencyKeyBound':
        return [event.keyId];
      case 'RefundRefused':
      case 'RefundReasonRead':
        return [event.refundId];
      case 'LostChargeFound':
        return [lostKey(event.lostPaymentId)];
      case 'OrderUsed':
        return [...new Set([event.digest, ...(event.gists ?? [])])].map((digest) => wordsKey(digest, event.day));
      case 'QuoteRegistered':
        return [quoteKey(event.quoteId)];
      default:
        return 'paymentId' in event ? [event.paymentId] : undefined;
    }
  },
};

/** The fields that say how long a payment or a quote stays open. */
const DEADLINES = ['expiresAt', 'offerUntil', 'redeemBy', 'reportBy'];

export function recall(stream: StreamView, key: string): readonly RecordedEvent<FiledEvent>[] {
  return recallCorrected(stream, key, DEADLINES) as readonly RecordedEvent<FiledEvent>[];
}

export function findEvent<Type extends FiledEvent['type']>(
  stream: StreamView,
  key: string,
  type: Type,
): (FiledEvent & { type: Type }) | undefined {
  return recall(stream, key).find(({ event }) => event.type === type)?.event as
    (FiledEvent & { type: Type }) | undefined;
}

export function findPayment(stream: StreamView, paymentId: string): Payment | undefined {
  let payment: PaymentDraft | undefined;
  for (const { event, context } of recall(stream, paymentId))
    if ('paymentId' in event) payment = evolvePayment(payment, event, context);
  return payment;
}

export function getPayment(stream: StreamView, paymentId: string): Payment {
  const payment = findPayment(stream, paymentId);
  if (!payment) throw notFound('payment');
  return payment;
}

/** The payments that got in under an order key, oldest first. */
export function paymentsUnder(stream: StreamView, key: string): Payment[] {
  const recorded = recall(stream, key);
  if (recorded.length === 0) return [];
  const ids = new Set<string>();
  for (const { event } of recorded) if ('paymentId' in event) ids.add(event.paymentId);
  return [...ids].map((paymentId) => getPayment(stream, paymentId));
}
