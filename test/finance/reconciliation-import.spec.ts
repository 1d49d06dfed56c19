import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type TrialBalance } from '#books/journal';
import { type StatementView } from '#books/reconciliation';
import { STATEMENT_LIMITS } from '#books/statements';
import { GENERATED_MAPPING, sampleEntries, statementLines } from '../../libs/books/statements/test/statement-files.js';
import { CLI, eventually, Service } from '../support/service.js';
import { Desk, FEE_MINOR, type Line, reportOf } from './reconciliation-desk.js';

const SLOW_MS = 120_000;
const SANDBOX = { provider: 'sandbox' };
let service: Service;
let desk: Desk;

const sales = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index): Line => {
    return { id: `txn_${from + index}`, at: Date.UTC(2025, 0, 1) + (from + index) * 7_000, amountMinor: 500 };
  });

beforeAll(async () => {
  service = await Service.create();
  desk = new Desk(service);
  await eventually(() => desk.statements(), SLOW_MS);
}, SLOW_MS);
afterAll(() => service.destroy());

it.each([
  [
    'a damaged last row',
    `${reportOf(sales(0, 2_500))}txn_x,2025-01-02,cny,abc,0,charge,,,,\n`,
    SANDBOX,
    'statement_amount_invalid',
  ],
  ['an empty file', '', SANDBOX, 'statement_empty'],
  ['the report of a provider that is not configured', reportOf(sales(0, 1)), {}, 'provider_not_configured'],
  [
    "another provider's bill",
    [...statementLines('wechatpay', sampleEntries(3))].join('\n'),
    SANDBOX,
    'statement_provider_differs',
  ],
  ['a mapping that is not JSON', 'a,b', { mapping: '{' }, 'statement_mapping_invalid'],
  ['half a period', reportOf(sales(0, 1)), { ...SANDBOX, from: '2025-01-01T00:00:00Z' }, 'invalid_range'],
  [
    'the wrong period',
    reportOf(sales(0, 1)),
    { ...SANDBOX, from: '2024-01-01T00:00:00Z', to: '2024-02-01T00:00:00Z' },
    'statement_period_differs',
  ],
])('refuses %s, and imports nothing', async (_, file, query, code) => {
  expect((await desk.upload(file, query)).body.code).toBe(code);
  expect(await desk.statements()).toEqual([]);
});

it('refuses a form, and a file over the limit before it is sent', async () => {
  expect((await desk.upload('--x', SANDBOX, 'multipart/form-data; boundary=x')).body.code).toBe('statement_in_form');
  const headers = { authorization: `Bearer ${service.keys.finance}`, 'content-length': STATEMENT_LIMITS.fileBytes + 1 };
  const upload = request(`${service.url}/v1/statements`, { method: 'POST', headers }).on('error', () => undefined);
  upload.write('a');
  const [{ statusCode }] = (await once(upload, 'response')) as [{ statusCode: number }];
  upload.destroy();
  expect(statusCode).toBe(413);
});

it(
  'changes nothing for the same file, the same rows saved again, or the rows that overlap',
  async () => {
    const file = reportOf(sales(0, 100));
    const { statement } = await desk.importAndReconcile(file, SANDBOX);
    expect(statement).toMatchObject({
      status: 'imported',
      rowCount: 100,
      newRows: 100,
      importedBy: { role: 'finance' },
    });

    expect(await desk.upload(file, SANDBOX, 'application/json')).toEqual({ status: 200, body: statement });
    const saved = await desk.importAndReconcile(gzipSync(file.replaceAll(',', ';')), SANDBOX);
    const overlapping = await desk.importAndReconcile(reportOf(sales(60, 130)), SANDBOX);

    expect([saved.statement.newRows, overlapping.statement.newRows]).toEqual([0, 30]);
    const { accounts } = await desk.call<TrialBalance>('GET /v1/journal/balances?book=sandbox');
    expect(accounts).toContainEqual(
      expect.objectContaining({ account: 'other_sales', creditMinor: 130 * (500 - FEE_MINOR) }),
    );
  },
  SLOW_MS,
);

it(
  'completes an import that was killed halfway, and books each row once',
  async () => {
    const [count, postedBefore] = [30_000, await desk.posted('count')];
    const path = join(service.data, 'report.csv');
    writeFileSync(path, reportOf(sales(5_000, 5_000 + count)));
    const args = ['statement', 'import', path, '--provider', 'sandbox'];
    const killed = spawn(process.execPath, [CLI, ...args, '--data', service.data, '--progress'], { env: {} });
    killed.stderr.on('data', (text) => String(text).includes('Stored') && killed.kill('SIGKILL'));
    await once(killed, 'close');
    expect((await desk.statements())[0]).toMatchObject({ status: 'incomplete', rowCount: count });

    await desk.importAndReconcile(reportOf(sales(5_000, 6_000)), SANDBOX);
    const { stdout } = await service.cli(...args, '--json');
    const whole = JSON.parse(stdout) as StatementView;

    expect(whole).toMatchObject({
      status: 'imported',
      reconciliation: { report: { otherSales: { statement: [{ count }] } } },
    });
    expect(await desk.posted('count')).toBe(postedBefore + count);
  },
  SLOW_MS,
);

it(
  "takes any CSV with a mapping for the host's checkout, but not beside a provider's own statements",
  async () => {
    const file = [...statementLines('csv', sampleEntries(10))].join('\n');
    const mapping = JSON.stringify(GENERATED_MAPPING);
    expect((await desk.upload(file, { mapping })).body.code).toBe('statement_provider_needed');
    expect((await desk.upload(file, { mapping, ...SANDBOX })).body.code).toBe('statement_layout_mixed');
    const { report } = await desk.importAndReconcile(file, { mapping, provider: 'external' });
    expect(report.otherSales.statement).toMatchObject([{ count: 9 }, { count: 1 }]);
  },
  SLOW_MS,
);

it(
  "counts a sale once when both of Alipay's bills list it",
  async () => {
    const bill = (format: 'alipay_trade' | 'alipay_signcustomer') =>
      [...statementLines(format, sampleEntries(20))].join('\n');
    const range = { provider: 'external', from: '2025-03-09T00:00:00Z', to: '2025-03-12T00:00:00Z' };
    const salesOf = async () =>
      (await desk.reconcile(range)).otherSales.statement.reduce((sum, { count }) => sum + count, 0);
    const before = await salesOf();
    await desk.importAndReconcile(bill('alipay_signcustomer'), { provider: 'external' });
    const gross = await desk.posted('grossMinor');
    await desk.importAndReconcile(bill('alipay_trade'), { provider: 'external' });

    expect(await salesOf()).toBe(before + 20);
    expect(await desk.posted('grossMinor')).toBe(gross);
  },
  SLOW_MS,
);
