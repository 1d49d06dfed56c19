import type { AccountBalance, Totals, TotalsView } from '#books/journal';
import { eventually, type Service } from './service.js';

/** Closing balances that are not zero, keyed as `bank CNY`. */
export function closingOf(accounts: readonly AccountBalance[]) {
  const open = accounts.filter(({ closingMinor }) => closingMinor !== 0);
  return Object.fromEntries(
    open.map(({ account, currency, closingMinor }) => [`${account} ${currency}`, closingMinor]),
  );
}

/** Keyed by day, merchant, agent or user. */
export async function totals(service: Service, query: string): Promise<Record<string, Totals[]>> {
  const items = await service.all<TotalsView>(service.keys.finance, `/v1/journal/totals?${query}`);
  return Object.fromEntries(items.map(({ id, currencies }) => [String(id), currencies]));
}

/** A service takes commands before its projections have started, and until then answers 503 to queries. */
export function projecting(service: Service) {
  return eventually(() => service.call(service.keys.finance, 'GET /v1/journal/balances'));
}
