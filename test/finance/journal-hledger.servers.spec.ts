import { execFileSync } from 'node:child_process';
import { CommandBus } from '@nestjs/cqrs';
import { parse } from 'csv-parse/sync';
import { CHART, type Selection } from '#books/journal';
import { toDecimal } from '#core/money';
import { PublishPolicy } from '#context/policy';
import { JournalRig, ORIGIN } from './journal-rig.js';

let rig: JournalRig;

function hledger(journal: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8' };
  return execFileSync('hledger', ['-f', '-', '--strict', ...args], { input: journal, encoding: 'utf8', env });
}

beforeAll(async () => {
  rig = await JournalRig.start();
  const accounts = {
    merchant_payable: { code: '2202, type:A', name: '负债:应付 商户 (国内)' },
    'provider_balance:alipay': { code: '1012', name: '资产:支付宝' },
  };
  await rig.app.get(CommandBus).execute(new PublishPolicy({ kind: CHART, sections: accounts }, ORIGIN));
  for (const day of ['02', '03', '04']) {
    await rig.at(`2026-01-${day}T12:00Z`);
    await rig.pay(1_000, { currency: 'KWD' });
    await rig.pay(1_000, { currency: 'JPY', destination: 'acct_1' });
    await rig.pay(999_999_999_999, { provider: 'alipay', merchantId: '店;x,date:[2020/01/01]' });
    await rig.pay(77, { sandbox: true, providerRef: 'a\n    assets:bank  1 CNY' });
    const id = await rig.pay(12_345);
    await rig.follow(
      id,
      { type: 'Refunded', amountMinor: 45 },
      { type: 'DisputeFundsWithdrawn', amountMinor: 300, feeMinor: 15 },
    );
    await rig.statement('2026-01-01T00:00Z', { kind: 'payout', grossMinor: -5_000, feeMinor: 1 });
  }
}, 60_000);
afterAll(() => rig.stop());

it.each<Selection>([
  {},
  { book: 'sandbox' },
  { toDate: '2026-01-02' },
  { fromDate: '2026-01-03', toDate: '2026-01-03' },
])('gives hledger the same balances for %j', async (selection) => {
  const journal = await rig.export('hledger', selection);
  hledger(journal, 'check', 'ordereddates');
  const rows = parse(hledger(journal, 'balance', '--flat', '--no-total', '--layout=bare', '-O', 'csv'), { from: 2 });
  const ours = (await rig.journal.balances(selection)).accounts
    .filter(({ closingMinor }) => closingMinor !== 0)
    .map(({ name, currency, closingMinor }) => [name, currency, toDecimal({ amountMinor: closingMinor, currency })]);
  expect(ours.length).toBeGreaterThan(1);
  expect(rows.sort()).toEqual(ours.sort());
});

it('lets hledger select by merchant, and lets no id pose as a tag', async () => {
  const journal = await rig.export('hledger');
  expect(hledger(journal, 'balance', 'tag:merchant=店', '支付宝')).toContain('29999999999.97 CNY');
  expect(hledger(journal, 'tags').trim().split('\n')).toEqual([
    'agent',
    'code',
    'merchant',
    'payment',
    'provider',
    'reference',
  ]);
});

it('gives hledger an empty journal for a time before any entry', async () => {
  expect(hledger(await rig.export('hledger', { toDate: '2025-12-31' }), 'print')).toBe('');
});
