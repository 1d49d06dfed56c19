import type { Totals, TotalsView, TrialBalance } from '#finance';
import type { Service } from './service.js';

/** Closing balances that are not zero, keyed as `bank CNY`. */
export async function balances(service: Service, query = '') {
  const { accounts } = await service.call<TrialBalance>(service.keys.finance, `GET /v1/journal/balances?${query}`);
  return Object.fromEntries(
    accounts
      .filter(({ closingMinor }) => closingMinor !== 0)
      .map((one) => [`${one.account} ${one.currency}`, one.closingMinor]),
  );
}

/** Keyed by day, merchant, agent or user. */
export async function totals(service: Service, query: string): Promise<Record<string, Totals[]>> {
  const items = await service.all<TotalsView>(service.keys.finance, `/v1/journal/totals?${query}`);
  return Object.fromEntries(items.map(({ id, currencies }) => [String(id), currencies]));
}
