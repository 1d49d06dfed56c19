import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { PeriodReport, TrialBalance } from '#books/journal';
import { DAY_MS, toIso } from '#core/time';
import { closingOf, projecting, totals } from '../support/books.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { type RequestOptions, Service } from '../support/service.js';

jest.setTimeout(120_000);

const NAME = '=HYPERLINK("x"),视频会员';
const payout = { merchantId: 'video', amountMinor: 2_000, currency: 'CNY', reference: '000123', book: 'sandbox' };

let service: Service;
let payer: Payer;

const finance = <Body = object>(route: string, body?: unknown, options?: RequestOptions) =>
  service.request<Body>(service.keys.finance, route.replace(' ', ' /v1/journal/'), body, options);
const download = async (query: string) => {
  const headers = { authorization: `Bearer ${service.keys.finance}` };
  return Buffer.from(await (await fetch(`${service.url}/v1/journal/export?${query}`, { headers })).arrayBuffer());
};

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  await projecting(service);
  await service.call(service.keys.admin, 'PUT /v1/merchants/video', { name: NAME, category: 'digital', trusted: true });
  payer = await Payer.create(service);
  await payer.refund(await payer.confirm(await payer.pay(5_000)), 1_000);
});
afterAll(() => service.destroy());

it('keeps sandbox money out of the live book', async () => {
  expect((await finance('GET balances')).body).toMatchObject({ book: 'live', accounts: [] });
  expect(closingOf((await finance<TrialBalance>('GET balances?book=sandbox')).body.accounts)).toEqual({
    'provider_balance:sandbox CNY': 4_000,
    'merchant_payable CNY': -4_000,
  });
});

it('records paying a merchant once, and takes a wrong record back', async () => {
  const owed = async () => (await totals(service, 'by=merchant&book=sandbox&id=video')).video?.[0]?.owedMinor;
  const first = await finance('POST merchant-payouts', payout, { key: 'k' });
  expect(first.status).toBe(201);
  expect(await finance('POST merchant-payouts', payout, { key: 'k' })).toMatchObject({ status: 200, body: first.body });
  expect((await finance('POST merchant-payouts', { ...payout, amountMinor: 1 }, { key: 'k' })).status).toBe(422);
  expect(await owed()).toBe(2_000);
  await finance('POST merchant-payouts', { ...payout, returned: true });
  expect(await owed()).toBe(4_000);
});

it.each([
  ['POST merchant-payouts', { ...payout, merchantId: 'nobody' }, 'merchant_not_found'],
  ['POST merchant-payouts', { ...payout, paidAt: '2999-01-01T00:00Z' }, 'paid_in_future'],
  ['POST merchant-payouts', { ...payout, paidAt: '1926-01-01T00:00Z' }, 'paid_too_long_ago'],
  ['GET balances?fromDate=2026-02-01&toDate=2026-01-01', undefined, 'invalid_range'],
  ['GET export?toDate=2026-02-30', undefined, 'invalid_request'],
  ['PUT chart', { accounts: { bank: { code: '1', name: 'assets  1 CNY' } } }, 'invalid_request'],
  ['PUT chart', { accounts: { banks: { code: '1', name: 'assets' } } }, 'invalid_request'],
  ['PUT calendar', { timeZone: 'Mars/Olympus' }, 'invalid_request'],
  ['POST periods/2026-13/close', undefined, 'invalid_request'],
  ['POST periods/2999-01/close', undefined, 'period_not_over'],
  ['GET periods/2020-01', undefined, 'period_report_not_found'],
])('refuses %s %j', async (route, body, code) => {
  expect((await finance(route, body)).body.code).toBe(code);
});

it('keeps versions of the chart, and exports CSV that a spreadsheet reads as text', async () => {
  const chart = { accounts: { merchant_payable: { code: '2202', name: '应付账款' } } };
  const headers = { 'if-match': (await finance('GET chart')).headers.get('etag')! };
  expect((await finance('PUT chart', chart, { headers })).headers.get('etag')).toBe('"2"');
  expect((await finance('PUT chart', chart, { headers })).status).toBe(412);

  const file = await download('book=sandbox');
  expect([...file.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const about = { kind: 'payment', book: 'sandbox', merchant_name: `'${NAME}`, user_id: payer.userId };
  expect(parse(file, { bom: true, columns: true }).slice(0, 2)).toMatchObject([
    { ...about, account_name: 'sandbox:assets:providers:sandbox', debit: '50.00', credit: '' },
    { ...about, account_name: 'sandbox:应付账款', account_code: 'SANDBOX-2202', debit: '', credit: '50.00' },
  ]);
});

it('closes a day, and posts a payout of that day to the next', async () => {
  const at = Date.now() - 5 * DAY_MS;
  const [day, next] = [at, at + DAY_MS].map((time) => toIso(time).slice(0, 10));
  await finance('POST merchant-payouts', { ...payout, amountMinor: 1, paidAt: toIso(at) });
  const { body: report } = await finance<PeriodReport>(`POST periods/${day!}/close`);
  expect(report).toMatchObject({ closedBy: { role: 'finance' }, sandbox: { movements: [{ amountMinor: 1 }] } });
  await finance('POST merchant-payouts', { ...payout, amountMinor: 2, paidAt: toIso(at) });
  expect(await totals(service, 'by=day&book=sandbox')).toMatchObject({
    [day!]: [{ paidOutMinor: 1 }],
    [next!]: [{ paidOutMinor: 2 }],
  });
  expect((await finance(`GET periods/${day!}`)).body).toEqual(report);
  expect((await finance('GET calendar')).body).toEqual({ timeZone: 'UTC', openFrom: next });
});

it('gives the same from the command line, even with the service down and its read models behind', async () => {
  await service.stop();
  await service.start([], 'api');
  await finance('POST merchant-payouts', { ...payout, reference: 'unprojected' });
  await service.stop();
  const file = join(service.data, 'journal.csv');
  expect(await service.cli('journal', 'export', '--sandbox', '--out', file)).toMatchObject({ code: 0 });
  const plain = await service.cli('journal', 'export', '--sandbox', '--format', 'hledger');
  expect(plain.stdout).toContain('reference:unprojected');
  expect((await service.cli('journal', 'balances')).stderr).toContain('--sandbox');

  await projecting(await service.start());
  expect(readFileSync(file)).toEqual(await download('book=sandbox'));
  expect(plain.stdout).toBe((await download('book=sandbox&format=hledger')).toString());
});
