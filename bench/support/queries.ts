import type { Page } from '#core/database';
import type { PaymentView } from '#spending/payments';
import type { Service } from '../../test/support/service.js';
import { median, millisecondsOf, rounded } from './figures.js';

const REPEATS = 5;

/** What the console asks for, about a user and one of their payments: by name, the key and the path under `/v1`. */
export async function consoleQueries(service: Service, userId: string): Promise<Record<string, [string, string]>> {
  const { finance, auditor } = service.keys;
  const { items } = await service.call<Page<PaymentView>>(finance, `GET /v1/payments?userId=${userId}&limit=20`);
  const { id = '', reference = '', traceId = '' } = items.at(-1) ?? {};
  return {
    'Newest payments': [finance, 'payments'],
    'Payments of a user': [finance, `payments?userId=${userId}&status=executed`],
    'Payments by order number': [finance, `payments?reference=${reference}`],
    'Failed payments at a merchant': [finance, 'payments?merchantId=video&status=failed'],
    'Payments in an unused currency': [finance, 'payments?currency=EUR'],
    "A payment's timeline": [finance, `payments/${id}/timeline`],
    Balances: [finance, 'journal/balances?book=sandbox'],
    'Totals by merchant': [finance, 'journal/totals?book=sandbox&by=merchant'],
    "A user's totals": [finance, `journal/totals?book=sandbox&by=user&id=${userId}`],
    'Totals by user': [finance, 'journal/totals?book=sandbox&by=user'],
    'A trace': [auditor, `traces/${traceId}`],
    "A user's commits": [auditor, `audit/trail?userId=${userId}`],
    'An explanation': [auditor, `audit/payments/${id}/explanation`],
    'A receipt': [auditor, `payments/${id}/receipt`],
  };
}

/** Milliseconds the first time, and the median. */
export async function timeQueries(service: Service, userId: string): Promise<object[]> {
  const rows: object[] = [];
  for (const [query, [key, path]] of Object.entries(await consoleQueries(service, userId))) {
    const times: number[] = [];
    while (times.length < REPEATS) times.push(await millisecondsOf(() => service.call(key, `GET /v1/${path}`)));
    rows.push({ query, 'first ms': rounded(times[0] ?? NaN, 1), 'median ms': rounded(median(times), 1) });
  }
  return rows;
}
