import type { Role } from './kit/session.js';
import { pathTo } from './kit/values.js';

const FINANCE_PLACES: Partial<Record<string, string>> = {
  pay: '/payments',
  ref: '/refunds',
  brk: '/breaks',
  stm: '/statements',
  run: '/reconciliations',
};

const AUDIT_PLACES: typeof FINANCE_PLACES = { pay: '/explain', stm: '/statements', run: '/reconciliations' };

/** Where the search box leads. An id's form says what it is, and anything else is taken for a user. */
export function placeOf(text: string, roles: readonly Role[]): string {
  const isFinance = roles.includes('finance');
  const prefix = /^([a-z]{3})_\w{16,}$/.exec(text)?.[1] ?? '';
  const place = (isFinance ? FINANCE_PLACES : AUDIT_PLACES)[prefix];
  if (place !== undefined) return `${place}/${text}`;
  if (roles.includes('auditor') && /^[0-9a-f]{32}$/.test(text)) return `/traces/${text}`;
  return pathTo(isFinance ? '/payments' : '/trail', { userId: text });
}
