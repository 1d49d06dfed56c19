import { hash } from 'node:crypto';

const ID_DIGITS = 24;

/** The same parts always give the same id, so a repeated import, run or break is recorded once. */
export function derivedId(prefix: 'brk' | 'run' | 'stm', ...parts: unknown[]): string {
  return `${prefix}_${hash('sha256', JSON.stringify(parts)).slice(0, ID_DIGITS)}`;
}
