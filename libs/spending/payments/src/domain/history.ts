import { recallCorrected, type RecordedEvent, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { notFound } from '#core/refusal';
import type {
  Intent,
  LostChargeFound,
  OrderUsed,
  PaymentEvent,
  QuoteRegistered,
  RefundReasonRead,
  RetryEvent,
} from './events.js';
import { evolvePayment, type Payment, type PaymentDraft } from './payment.js';

export type HistoryEvent = PaymentEvent | RetryEvent | RefundReasonRead | QuoteRegistered | LostChargeFound | OrderUsed;

/** The keys under which an order is known: its number at its merchant, and its quote. */
export function orderKeys({ merchantId, reference, quoteId }: Intent): string[] {
  const keys = reference === undefined ? [] : [orderKey(merchantId, reference)];
  if (quoteId !== undefined) keys.push(quoteKey(quoteId));
  return keys;
}

/** Numbers that differ only in case, width, spaces or punctuation share a key, so one look-up finds them all. */
export function orderKey(merchantId: string, reference: string): string {
  const plain = reference
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{P}\p{Z}\p{C}]/gu, '');
  return `order ${merchantId} ${plain}`;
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

/** The key of the events that open and close a user's refunds and disputes, by which an erasure finds the open ones. */
export const REFUNDS_AND_DISPUTES_KEY = 'aftermath';

/** Holds no state. Payments are recalled by key, so a user's state is no larger for having made many. */
export const historySlice: Slice<null, HistoryEvent> = {
  name: 'payment-history',
  version: 3,
  streams: USER_STREAMS,
  initial: () => null,
  evolve: () => undefined,
  keysOf(event) {
    switch (event.type) {
      // Rejected payments are not filed under their order, so a looping agent cannot make its history long.
      case 'ConfirmationRequested':
      case 'PaymentAuthorized':
        return [event.paymentId, ...orderKeys(event)];
      case 'PaymentRecovered':
        return [event.paymentId, ...orderKeys(event), ...(event.requestLost ? [lostKey(event.paymentId)] : [])];
      case 'RefundProposed':
      case 'RefundRequested':
        return [event.paymentId, event.refundId, REFUNDS_AND_DISPUTES_KEY];
      case 'RefundDeclined':
      case 'Refunded':
      case 'RefundFailed':
      case 'DisputeOpened':
      case 'DisputeClosed':
        return [event.paymentId, REFUNDS_AND_DISPUTES_KEY];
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

export function recall(stream: StreamView, key: string): readonly RecordedEvent<HistoryEvent>[] {
  return recallCorrected(stream, key, DEADLINES) as readonly RecordedEvent<HistoryEvent>[];
}

export function findEvent<Type extends HistoryEvent['type']>(
  stream: StreamView,
  key: string,
  type: Type,
): (HistoryEvent & { type: Type }) | undefined {
  return recall(stream, key).find(({ event }) => event.type === type)?.event as
    (HistoryEvent & { type: Type }) | undefined;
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

/** The payments filed under an order key, oldest first. Those rejected at their proposal are not among them. */
export function paymentsUnder(stream: StreamView, key: string): Payment[] {
  const recorded = recall(stream, key);
  if (recorded.length === 0) return [];
  const ids = new Set<string>();
  for (const { event } of recorded) if ('paymentId' in event) ids.add(event.paymentId);
  return [...ids].map((paymentId) => getPayment(stream, paymentId));
}
