import type { SubjectKey } from '#vault';
import type { QuoteRegistered } from './domain/quotes.js';

/** Empty when they were sealed under a key that a failover has lost. */
export function itemsOf({ sealedItems, quoteId }: QuoteRegistered, key: SubjectKey): unknown[] {
  return JSON.parse(key.tryOpen(sealedItems, quoteId) ?? '[]') as unknown[];
}

/** How many things the items are. Each is one, unless it has a `quantity`. Undefined when they do not say. */
export function quantityIn(items: readonly unknown[]): number | undefined {
  const quantityOf = (item: unknown): number => Number((item as { quantity?: unknown } | null)?.quantity ?? 1);
  const sum = items.reduce<number>((total, item) => total + quantityOf(item), 0);
  return Number.isSafeInteger(sum) && sum > 0 ? sum : undefined;
}
