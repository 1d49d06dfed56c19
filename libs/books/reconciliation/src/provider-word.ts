import type { Ledger, Origin, StreamView } from '#core/ledger';
import { getPayment, orderOf, type Payment, recordCharge, recordRefund, streamOf } from '#spending/payments';
import type { ProviderRecord, Records } from '#spending/providers';
import type { Entry } from './domain/cases.js';

/** What the provider says now of one of a payment's entries. */
export function lookUpEntry(records: Records, payment: Payment, entry: Entry): Promise<ProviderRecord | undefined> {
  const charge = orderOf(payment);
  const { refund: refundId, amountMinor, at: requestedAt, ref: providerRef } = entry;
  return records.lookUp(refundId === undefined ? charge : { refundId, amountMinor, requestedAt, providerRef, charge });
}

interface Word {
  readonly paymentId: string;
  readonly entry: Entry;
  readonly record: ProviderRecord;
}

/** Records it on the payment, as the provider's webhook would. Answers the payment, and whether that changed it. */
export function recordWord(log: Ledger, word: Word, origin: Origin): Promise<[Payment, boolean]> {
  const { paymentId, entry, record } = word;
  const { refund: refundId, ref: about } = entry;
  const { outcome } = record;
  const command = { stream: streamOf(paymentId), origin };
  const answer = (stream: StreamView, events: readonly unknown[]): [Payment, boolean] => [
    getPayment(stream, paymentId),
    events.length > 0,
  ];
  const ofCharge = { paymentId, outcome, about, cause: 'not_charged_in_time' as const };
  const ofRefund = outcome.status === 'cancelled' ? { status: 'failed' as const, code: 'refund_canceled' } : outcome;
  return refundId === undefined
    ? log.transact({ ...command, decider: recordCharge, input: ofCharge }, answer)
    : log.transact({ ...command, decider: recordRefund, input: { refundId, outcome: ofRefund } }, answer);
}
