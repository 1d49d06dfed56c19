import { orderOf, type Payment } from '#spending/payments';
import type { ProviderRecord, Records } from '#spending/providers';
import type { Entry } from './domain/cases.js';

/** What the provider says now of one of a payment's entries. */
export function lookUpEntry(records: Records, payment: Payment, entry: Entry): Promise<ProviderRecord | undefined> {
  const charge = orderOf(payment);
  const { refund: refundId, amountMinor, at: requestedAt, ref: providerRef } = entry;
  return records.lookUp(refundId === undefined ? charge : { refundId, amountMinor, requestedAt, providerRef, charge });
}
