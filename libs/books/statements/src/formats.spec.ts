import { readContent, refusalOf } from '../test/read-whole.js';
import { GENERATED_FORMATS, GENERATED_MAPPING, sampleEntries, statementLines } from '../test/statement-files.js';
import { parseColumnMapping } from './mapping.js';
import type { StatementFormat } from './statement.js';

const textOf = (format: StatementFormat, count = 10) => [...statementLines(format, sampleEntries(count))].join('\r\n');
const withoutLine = (text: string, line: number) =>
  text
    .split('\r\n')
    .toSpliced(line - 1, 1)
    .join('\r\n');

it.each(GENERATED_FORMATS)('reads back the entries of a generated %s statement', async (format) => {
  const mapping = format === 'csv' ? parseColumnMapping(GENERATED_MAPPING) : undefined;
  const { rows, summary } = await readContent(textOf(format, 25), { mapping });
  expect(summary).toMatchObject({ format, rowCount: 25, warnings: [] });
  expect(rows).toMatchObject(
    [...sampleEntries(25)].map(({ kind, amountMinor, feeMinor, currency, occurredAt, orderId }) => ({
      ...{ kind, amountMinor, currency, occurredAt, orderId },
      grossMinor: kind === 'refund' ? -amountMinor : amountMinor,
      feeMinor: format === 'alipay_signcustomer' ? 0 : feeMinor,
    })),
  );
});

describe('a Stripe report', () => {
  const HEADER = 'balance_transaction_id,created,currency,gross,fee,net,reporting_category';
  const report = (...rows: string[]) =>
    [HEADER, ...rows.map((row, n) => `txn_${n},2025-01-20 10:00:00,${row}`)].join('\n');

  it('gives a converted charge and its refund their ids and what the customer saw', async () => {
    const { rows, summary } = await readContent(
      [
        'balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,charge_id,payment_intent_id,' +
          'customer_facing_amount,customer_facing_currency,payment_metadata[paymentId],refund_metadata[refundId]',
        'txn_1,2025-01-20 10:00:00,usd,10.07,0.59,9.48,charge,ch_1,ch_1,pi_1,1500,jpy,pay_1,',
        'txn_2,2025-01-21 10:00:00,usd,-3.40,0.00,-3.40,refund,re_1,ch_1,pi_1,-500,jpy,pay_1,ref_1',
      ].join('\n'),
      { timeZone: 'Asia/Tokyo' },
    );
    const ids = { chargeRef: 'ch_1', paymentRef: 'pi_1', orderId: 'pay_1' };
    expect(rows).toMatchObject([
      { ...ids, line: 2, amountMinor: 1007, feeMinor: 59, netMinor: 948, occurredAt: Date.UTC(2025, 0, 20, 10) },
      { ...ids, line: 3, amountMinor: 340, grossMinor: -340, refundRef: 're_1', refundId: 'ref_1' },
    ]);
    expect(rows.map((row) => row.customerFacing)).toEqual(
      [1500, 500].map((n) => ({ amountMinor: n, currency: 'JPY' })),
    );
    expect(summary.timeZone).toBe('UTC');
  });

  it('names the kind of each category', async () => {
    const same = ['refund_failure', 'dispute', 'dispute_reversal', 'fee', 'payout', 'transfer'];
    const { rows } = await readContent(report(...[...same, 'topup'].map((category) => `usd,1,0,1,${category}`)));
    expect(rows.map((row) => row.kind)).toEqual([...same, 'other']);
  });

  it('reads major units by the digits of each currency', async () => {
    const { rows } = await readContent(report('kwd,1.250,0,1.250,charge', 'isk,900.00,0,900,charge'));
    expect(rows.map((row) => row.amountMinor)).toEqual([1250, 900]);
  });

  it('marks an unknown currency and says when it assumed the time zone', async () => {
    const { rows, summary } = await readContent(report('zzz,1.50,0,1.50,charge'));
    expect(rows).toMatchObject([{ currency: 'ZZZ', amountMinor: 150, unknownCurrency: true }]);
    expect(summary.warnings.map(({ code }) => code)).toEqual(['time_zone_assumed', 'currency_unknown']);
  });

  it('reads "created" in the zone given', async () => {
    const { rows, summary } = await readContent(report('usd,1,0,1,charge'), { timeZone: 'Europe/Zurich' });
    expect([rows[0]?.occurredAt, summary.warnings]).toEqual([Date.UTC(2025, 0, 20, 9), []]);
  });

  it.each([
    ['usd,10.00,0.50,9.00,charge', 'totals_differ: Line 2, column "net": "9.00"'],
    ['usd,-1.00,0,-1.00,charge', 'sign_wrong: Line 2, column "gross"'],
    ['usd,1.00,0,1.00,refund', 'sign_wrong: Line 2, column "gross"'],
    ['jpy,1.50,0,1.50,charge', 'amount_invalid: Line 2, column "gross": "1.50" has more than 0 decimals'],
    ['zzz,0.125,0,0.125,charge', 'has more than 2 decimals'],
    ['usd,€1.00,0,1.00,charge', "is not in the row's currency, USD"],
    ['usd,10000000000.00,0,10000000000.00,charge', 'too large an amount'],
    ['usd,,0,1.00,charge', 'value_missing: Line 2, column "gross"'],
    ['dollars,1,0,1,charge', 'currency_invalid: Line 2'],
    ['usd,1,0,1,charge.', 'kind_unknown: Line 2'],
  ])('refuses %s', async (row, refusal) => {
    expect(await refusalOf(report(row))).toContain(refusal);
  });
});

describe('an Alipay bill', () => {
  const bill = textOf('alipay_trade', 2);

  it('keeps discounts and shared profit apart from the fee', async () => {
    const { rows } = await readContent(
      bill
        .replace('80.19,80.19,0.00,0.00,0.00,0.00', '90.19,80.19,0.00,0.00,0.00,10.00')
        .replace('-0.48,0.00', '-0.48,-2.00')
        .replace('商家优惠共0.00', '商家优惠共10.00'),
    );
    expect(rows[1]).toMatchObject({ amountMinor: 9019, feeMinor: 48, deductionMinor: 1200, netMinor: 7771 });
  });

  it.each([
    ['a lost row', withoutLine(bill, 5), 'totals_differ: Line 7: 交易合计 counts 2 rows, but the file has 1'],
    ['a changed row', bill.replaceAll('80.19', '80.91'), 'Line 8: 交易合计 is 81.19, but the rows add up to 81.91'],
    ['a changed order amount', bill.replace('80.19', '90.19'), 'totals_differ: Line 6, column "订单金额（元）"'],
    ['a wrong discount total', bill.replace('商家优惠共0.00', '商家优惠共1.00'), '商家优惠 of 交易合计 is 1.00'],
    ['no totals', bill.slice(0, bill.lastIndexOf('#---')), 'totals_missing: Line 6'],
    ['an unknown kind', bill.replace('交易\t', '冻结\t'), 'kind_unknown: Line 5'],
    ['a lost row of an account bill', withoutLine(textOf('alipay_signcustomer'), 14), '支出合计 counts 1 rows'],
  ])('is refused for %s', async (_, text, refusal) => {
    expect(await refusalOf(text)).toContain(refusal);
  });

  it('says so when all its notes were removed', async () => {
    const { summary } = await readContent(bill.replace(/^#.*/gm, ''));
    expect(summary).toMatchObject({ rowCount: 2, ownTotalsChecked: false, warnings: [{ code: 'totals_removed' }] });
  });

  it('lets its period show that the month comes first', async () => {
    const period = '#起始日期：[2025年03月10日 00:00:00]   终止日期：[2025年03月11日 00:00:00]\n';
    const { rows, summary } = await readContent(period + bill.replaceAll('2025-03-10', '3/10/2025'));
    expect(rows[0]?.occurredAt).toBe(Date.UTC(2025, 2, 10));
    expect(summary.period).toEqual({ from: Date.UTC(2025, 2, 9, 16), to: Date.UTC(2025, 2, 10, 16) });
  });

  it('tells fees, payouts and its own purchases from sales in an account bill', async () => {
    const lines = ['在线支付', '收费', '提现', '转账'].map(
      (type, n) => `${n},1,,2025-03-10 10:00:00,0.00,-1.00,${type}`,
    );
    const header = '账务流水号,业务流水号,商户订单号,发生时间,收入金额(+元),支出金额(-元),业务类型';
    const { rows } = await readContent([header, ...lines].join('\n'));
    expect(rows.map((row) => row.kind)).toEqual(['other', 'fee', 'payout', 'transfer']);
  });
});

describe('a WeChat Pay bill', () => {
  const all = textOf('wechatpay');
  const bill = (header: string, rows: string[], totalsHeader: string, totals: string) => {
    const ticked = (row: string) => `\`${row.replaceAll(',', ',`')}`;
    return [header, ...rows.map(ticked), totalsHeader, ticked(totals)].join('\r\n');
  };

  it('matches on the order amount in a SUCCESS bill, and rounds each fee half away from zero', async () => {
    const { rows, summary } = await readContent(
      bill(
        '交易时间,微信订单号,商户订单号,交易状态,货币种类,应结订单金额,手续费,订单金额',
        [
          '2025-03-10 08:00:00,41,a,SUCCESS,CNY,7.50,0.04500,10.00',
          '2025-03-10 08:00:01,42,b,SUCCESS,CNY,1.00,0.00499,1.00',
        ],
        '总交易单数,应结订单总金额,手续费总金额,订单总金额',
        '2.0,8.50,0.05,11.00',
      ),
    );
    expect(rows).toMatchObject([
      { amountMinor: 1000, deductionMinor: 250, feeMinor: 5, netMinor: 745, occurredAt: Date.UTC(2025, 2, 10) },
      { amountMinor: 100, feeMinor: 0 },
    ]);
    expect(summary.warnings).toMatchObject([{ code: 'fees_rounded' }]);
  });

  it('gives a refund the same identity and time in an older REFUND bill as in the ALL bill', async () => {
    const refund = (await readContent(all)).rows[9]!;
    const ids = [refund.paymentRef, refund.orderId, refund.refundRef].join(',');
    const { rows } = await readContent(
      bill(
        '交易时间,退款申请时间,微信订单号,商户订单号,微信退款单号,交易状态,总金额,退款金额,退款状态,手续费',
        [`2025-02-01 12:00:00,2025-03-10 08:00:09,${ids},REFUND,0.00,0.50,PROCESSING,-0.01000`],
        '总交易单数,总交易额,总退款金额,总企业红包退款金额,手续费总金额',
        '1,0.00,0.50,0.00,-0.01000',
      ),
    );
    const { identity, occurredAt } = refund;
    expect(rows).toMatchObject([{ identity, occurredAt, feeMinor: -1, netMinor: -49, providerStatus: 'PROCESSING' }]);
  });

  it("restores a merchant's commas and quotation marks", async () => {
    const { rows } = await readContent(all.replace('会员月卡', String.raw`6\" pot\,red,large`));
    expect(rows[0]).toMatchObject({ description: '6" pot,red,large', feeMinor: 1 });
  });

  it.each([
    ['a lost row', withoutLine(all, 3), 'totals_differ: Line 12: 总交易单数 counts 10 rows, but the file has 9'],
    ['a changed fee', all.replace('0.48000', '0.58000'), 'totals_differ: Line 13: 手续费总金额'],
    ['no totals', withoutLine(all, 13), 'totals_missing: Line 12'],
    ['a second bill below its totals', `${all}\r\n${all}`, 'row_misplaced: Line 14'],
    ['a removed column', all.replace(',订单金额,', ',其他,'), '订单总金额 needs the column 订单金额'],
  ])('is refused for %s', async (_, text, refusal) => {
    expect(await refusalOf(text)).toContain(refusal);
  });
});

describe('a mapped CSV', () => {
  const base = { timeZone: 'UTC+1', currency: 'eur' };
  const typed = { ...base, columns: { time: 'Day', kind: 'Type', amount: 'Amount' } };
  const read = async (text: string, mapping: object) =>
    (await readContent(text, { mapping: parseColumnMapping(mapping) })).rows;

  it('reads credit and debit columns', async () => {
    const rows = await read('Tag;Haben;Soll\n03.02.2025;1.234,50;\n04.02.2025;;20,00', {
      ...base,
      columns: { time: 'Tag', credit: 'Haben', debit: 'Soll' },
      kindBySign: { positive: 'payment', negative: 'payout' },
    });
    expect(rows).toMatchObject([
      { kind: 'payment', grossMinor: 123_450, currency: 'EUR', occurredAt: Date.UTC(2025, 1, 2, 23) },
      { kind: 'payout', grossMinor: -2000 },
    ]);
  });

  it('reads unsigned minor units and negative fees when told to', async () => {
    const columns = { ...typed.columns, fee: 'Fee' };
    const mapping = { ...base, columns, signed: false, unit: 'minor', feeSign: 'negative' };
    expect(
      await read('Day,Type,Amount,Fee\n2025-02-03,Payment,990,-30\n2025-02-03,refund,500,', mapping),
    ).toMatchObject([
      { grossMinor: 990, feeMinor: 30, netMinor: 960 },
      { grossMinor: -500, feeMinor: 0 },
    ]);
  });

  it.each([
    ['Day,Type,Amount\n2025-02-03,Sale,1', 'kind_unknown: Line 2, column "Type": "Sale"'],
    ['Day,Type,Amount\n2025-02-03,refund,1', 'sign_wrong: Line 2'],
    ['Day,Type,Sum\n2025-02-03,refund,1', 'column_missing: Line 1: the mapped CSV needs the column "Amount"'],
    ['Day,Type,Amount\n2025-02-03,payment,"1,234"', 'ambiguous: Line 2, column "Amount"'],
  ])('refuses %j', async (text, refusal) => {
    expect(await refusalOf(text, { mapping: parseColumnMapping(typed) })).toContain(refusal);
  });

  it.each([
    [{ timeZone: undefined }, 'timeZone'],
    [{ timeZone: 'local' }, 'must be a time zone'],
    [{ currency: undefined }, 'either currency or columns.currency'],
    [{ currency: 'ZZZ' }, 'ISO 4217'],
    [{ columns: { time: 'Day', kind: 'Type', credit: 'In' } }, 'both credit and debit'],
    [{ columns: { time: 'Day', amount: 'Amount' } }, 'either kindBySign or columns.kind'],
    [{ kinds: { Sale: 'sale' } }, 'kinds.Sale'],
    [{ timezone: 'UTC' }, 'timezone'],
  ])('refuses a mapping with %j', (change, cause) => {
    expect(() => parseColumnMapping({ ...typed, ...change })).toThrow(cause);
  });
});
