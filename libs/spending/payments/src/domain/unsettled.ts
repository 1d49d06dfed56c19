/**
 * What a slice keeps about each payment that has no outcome yet. It is an array because the list empties with every
 * payment, and each time a long-lived Map empties, V8 leaves its hash table as garbage in the old generation.
 */
export type Unsettled<Details> = (Details & { readonly paymentId: string })[];

/** Removes a payment from the list, and returns what was kept about it. */
export function takeUnsettled<Details>(unsettled: Unsettled<Details>, paymentId: string): Details | undefined {
  const index = unsettled.findIndex((entry) => entry.paymentId === paymentId);
  return index < 0 ? undefined : unsettled.splice(index, 1)[0];
}
