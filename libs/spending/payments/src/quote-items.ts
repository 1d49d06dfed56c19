import { numbersIn } from '#core/amounts';
import type { SubjectKey } from '#core/vault';
import type { QuoteRegistered } from './domain/events.js';
import type { Order } from './domain/order-check.js';

/** Empty when they were sealed under a key that a failover has lost. */
export function itemsOf({ sealedItems, quoteId }: QuoteRegistered, key: SubjectKey): unknown[] {
  return JSON.parse(key.tryOpen(sealedItems, quoteId) ?? '[]') as unknown[];
}

export type Quoted = Pick<Order, 'quotedQuantity' | 'quotesMore'>;

/** A larger count is of pieces that come in one pack, as in "10 wings", more often than of separate purchases. */
const MAX_SEPARATE = 5;
const ORDINAL = /第\s*\S+?[集章期季部话]|(episode|ep|chapter|part|no|#)\.?\s*\d+/gi;

function fieldOf(item: unknown, field: 'name' | 'quantity'): unknown {
  return (item as Record<string, unknown> | null)?.[field];
}

/** "3-pack" and 双杯套餐 are listed as one item, but are all that was counted. */
function namesCount(item: unknown, count: number): boolean {
  const name = fieldOf(item, 'name');
  if (typeof name !== 'string') return false;
  const text = name.replace(ORDINAL, '');
  return numbersIn(text).map(Number).includes(count) || /双|pair|twin|duo|pack|bundle|套餐|装/i.test(text);
}

/** How a quote's items compare with the count of an order. Each item is one thing, unless it has a `quantity`. */
export function compareItems(items: readonly unknown[], count: number): Quoted {
  const quantities = items.map((item) => Number(fieldOf(item, 'quantity') ?? 1));
  const sum = quantities.reduce((total, quantity) => total + quantity, 0);
  const isWhole = count > MAX_SEPARATE || items.some((item) => namesCount(item, count));
  return {
    quotedQuantity: count > 1 && !isWhole && Number.isSafeInteger(sum) && sum > 0 ? sum : undefined,
    quotesMore: quantities.some((quantity) => quantity > count) || undefined,
  };
}
