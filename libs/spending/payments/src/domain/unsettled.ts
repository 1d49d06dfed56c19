/**
 * Something about each of a user's payments that have no outcome yet. It is an array because a long-lived Map leaves a
 * table in the old generation each time it empties, and these empty with every payment.
 */
export type Unsettled<Entry> = (Entry & { readonly paymentId: string })[];

/** Takes the payment's entry out. Undefined if it had none. */
export function settle<Entry>(unsettled: Unsettled<Entry>, paymentId: string): Entry | undefined {
  const index = unsettled.findIndex((entry) => entry.paymentId === paymentId);
  return index < 0 ? undefined : unsettled.splice(index, 1)[0];
}
