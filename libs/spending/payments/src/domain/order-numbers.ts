import type { StreamView } from '#core/ledger';
import { sameMoney } from '#core/money';
import type { Intent } from './events.js';
import { orderKey, paymentsUnder, quoteKey } from './history.js';
import { countsAsSpent, type Payment, statusAt } from './payment.js';

/** A model that retries may well pad the number, or write it in full-width digits. */
function orderNumber({ reference }: Intent): string | undefined {
  return reference?.normalize('NFKC').trim();
}

/** Other payments at the merchant whose order number is the same but for case, spaces and punctuation. */
function lookalikes(stream: StreamView, { paymentId, merchantId, reference }: Intent): Payment[] {
  if (reference === undefined) return [];
  return paymentsUnder(stream, orderKey(merchantId, reference)).filter(({ intent }) => intent.paymentId !== paymentId);
}

function ofSameOrder(stream: StreamView, intent: Intent): Payment[] {
  return lookalikes(stream, intent).filter((other) => orderNumber(other.intent) === orderNumber(intent));
}

function holdsOrder(payment: Payment, now: number): boolean {
  return countsAsSpent(payment) || statusAt(payment, now) === 'needs_confirmation';
}

/** A waiting, processing or paid payment for the same order number or quote. */
export function paymentHoldingOrder(stream: StreamView, intent: Intent): Payment | undefined {
  const quoted = intent.quoteId === undefined ? [] : paymentsUnder(stream, quoteKey(intent.quoteId));
  return [...ofSameOrder(stream, intent), ...quoted].find(
    (other) => other.intent.paymentId !== intent.paymentId && holdsOrder(other, stream.now),
  );
}

/** "#a-100" is most likely "A100" retyped, but a merchant may tell the two apart, so only the user can say. */
export function mayBeRetypedOrder(stream: StreamView, intent: Intent): boolean {
  return lookalikes(stream, intent).some((other) => sameMoney(other.intent, intent) && holdsOrder(other, stream.now));
}

export function orderWasDeclined(stream: StreamView, intent: Intent): boolean {
  return lookalikes(stream, intent).some(({ status }) => status === 'declined');
}
