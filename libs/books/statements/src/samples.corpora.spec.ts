import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { readContent, readWhole } from '../test/read-whole.js';

const ALIPAY = 'alipay-trade-bill-RECONSTRUCTED.gbk.csv';
const WECHAT = 'wechatpay-trade-bill-all.csv';

function sample(name: string) {
  if (!process.env.CORPORA_DIR) throw new Error('Set CORPORA_DIR to the folder that holds statements/.');
  return join(process.env.CORPORA_DIR, 'statements', name);
}

it.each([
  ['stripe-itemized-2025-chf.csv', 'stripe', false, [['CHF', 'payment', 2, 50_800, 1645]]],
  [
    'stripe-itemized-2023-reserves.csv',
    'stripe',
    false,
    [
      ['TES', 'other', 6, 9382, 0],
      ['TES', 'payment', 6, 61_875, 2138],
    ],
  ],
  [
    ALIPAY,
    'alipay_trade',
    true,
    [
      ['CNY', 'payment', 4, 62_201, 373],
      ['CNY', 'refund', 2, -12_500, -75],
    ],
  ],
  [
    WECHAT,
    'wechatpay',
    true,
    [
      ['CNY', 'payment', 31, 47, 8],
      ['CNY', 'refund', 14, -14, 0],
    ],
  ],
])('reads %s', async (name, format, ownTotalsChecked, totals) => {
  const { rows, summary } = await readWhole(sample(name));
  expect(summary).toMatchObject({ format, ownTotalsChecked });
  expect(summary.totals.map((t) => [t.currency, t.kind, t.count, t.grossMinor, t.feeMinor])).toEqual(totals);
  // Every row has a key of its own, though WeChat Pay's order numbers repeat.
  expect(rows.filter((row) => row.identity.includes('-'))).toEqual([]);
});

it.each([
  [ALIPAY, 'gbk', 'utf8'],
  [WECHAT, 'utf8', 'gbk'],
])('reads %s the same when its %s is saved as %s', async (name, from, to) => {
  const saved = iconv.encode(iconv.decode(readFileSync(sample(name)), from), to);
  expect(await readContent(saved)).toEqual(await readWhole(sample(name)));
});
