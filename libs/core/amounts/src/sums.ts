import { format, fromDigits } from './decimal.js';
import type { Stated } from './reading.js';

/** `count` times the price, plus the extras, exactly. Undefined when they are in different currencies. */
export function sumOf(price: Stated, count: number, extras: readonly Stated[] = []): Stated | undefined {
  const valueOf = ({ value }: Stated): bigint => fromDigits(...(value.split('.') as [string, string]));
  const { currency, candidates } = [price, ...extras].find((each) => each.candidates) ?? price;
  if (extras.some((extra) => extra.candidates?.some((code) => candidates?.includes(code)) === false)) return undefined;
  const value = extras.reduce((sum, extra) => sum + valueOf(extra), valueOf(price) * BigInt(count));
  return { value: format(value, 2), currency, candidates };
}
