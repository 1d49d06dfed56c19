import { money } from '../../shared/format.js';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** On one line, so that an item cannot pass for two. */
function plain(value: unknown): string {
  return (typeof value === 'string' ? value : JSON.stringify(value)).replace(/\s+/g, ' ');
}

/** A quote's items may have any shape. The usual fields read as on a receipt, and no other is hidden. */
export function lineOf(item: unknown, currency: string): string {
  if (!isRecord(item)) return plain(item);
  const { name, quantity, ...rest } = item;
  const head = [name, quantity].flatMap((part, index) =>
    part === undefined ? [] : [(index === 0 ? '' : '× ') + plain(part)],
  );
  const details = Object.entries(rest).map(([key, value]) => {
    if (!key.endsWith('Minor') || !Number.isSafeInteger(value) || 'currency' in item)
      return plain(`${key}: ${plain(value)}`);
    const price = money({ amountMinor: value as number, currency });
    return key === 'amountMinor' ? price : plain(`${key.slice(0, -'Minor'.length)}: ${price}`);
  });
  return [head.join(' '), ...details].filter((part) => part !== '').join(' · ');
}
