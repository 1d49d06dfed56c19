import { ENGLISH_TOTALS, ENGLISH_WITHOUT_TOTAL } from '../test/utterances-en.js';
import { CHINESE_TOTALS, CHINESE_WITHOUT_TOTAL } from '../test/utterances-zh.js';
import { readAmount, statedMinor } from './index.js';

function totalOf(text: string) {
  const { total } = readAmount(text);
  return total && `${total.value} ${total.currency ?? ''}`.trim();
}

describe('the total', () => {
  it.each([...CHINESE_TOTALS, ...ENGLISH_TOTALS])('of %s is %s', (text, expected) => {
    expect(totalOf(text)).toBe(expected);
  });

  it.each([...CHINESE_WITHOUT_TOTAL, ...ENGLISH_WITHOUT_TOTAL, 'Pay $1, 000', '付￥1，000', '付1e3元', ''])(
    'is left open in %s',
    (text) => {
      expect(totalOf(text)).toBeNull();
    },
  );

  // A person would find these totals; the grammar abstains today.
  it.each([
    ['Buy a dozen roses at $3 each', '36.00'],
    ['师傅修空调收了我一百八，帮我转给他', '180.00 CNY'],
    ['帮我把199的会员续上', '199.00 CNY'],
    ['万达影城的票，五十五', '55.00 CNY'],
    ['不要299的，要199的', '199.00 CNY'],
  ])('of %s is nothing other than %s', (text, expected) => {
    expect([null, expected]).toContain(totalOf(text));
  });

  it('is exact where floating point is not', () => {
    expect(totalOf('Pay $0.10 plus $0.20')).toBe('0.30');
    expect(totalOf('买3个，每个1.1元')).toBe('3.30 CNY');
    expect(totalOf('Pay $900,719,925,474,099.31')).toBe('900719925474099.31');
  });

  it('is left open when it breaks a ceiling in the same words', () => {
    expect(readAmount('预算300，付350元')).toMatchObject({ total: null, ceiling: { value: '300.00' } });
    expect(readAmount('预算300，付250元')).toMatchObject({ total: { value: '250.00' }, ceiling: { value: '300.00' } });
  });
});

describe('a ceiling', () => {
  it.each([
    ['under ¥200', '200.00', false],
    ['keep it under 200 please', '200.00', false],
    ['低于两百块就行', '200.00', false],
    ['不超过200', '200.00', true],
    ['买个200以内的耳机', '200.00', true],
    ['预算200', '200.00', true],
    ['不要超过三百', '300.00', true],
    ['预算300到500元', '500.00', true],
    ['at most 50 euros', '50.00', true],
    ['with a budget of 200', '200.00', true],
    ["don't spend more than $50", '50.00', true],
    ['$80 or less', '80.00', true],
    ['max $90, ideally under $70', '70.00', false],
  ])('in %s is %s', (text, value, inclusive) => {
    expect(readAmount(text)).toMatchObject({ total: null, ceiling: { value, inclusive }, objection: false });
  });

  it.each(['至少200元', 'more than $50', '3天内付50元', 'Pay $50 within 3 days'])('is not found in %s', (text) => {
    expect(readAmount(text).ceiling).toBeNull();
  });
});

describe('an objection', () => {
  it.each([
    '别付那200',
    '先别买',
    '不要续费了',
    '那个不要了',
    '等一下',
    '明天再付',
    '付200元，算了',
    "don't pay yet",
    'No',
    'Cancel it',
    'Please hold',
    "Don't pay yet, it's $50",
    'Pay it later',
    'Turn off auto-renew',
    'End my subscription',
    '把自动续费关了',
    '会员停掉吧',
  ])('is heard in %s', (text) => {
    expect(readAmount(text)).toMatchObject({ total: null, objection: true });
  });

  it.each([
    '帮我续费会员',
    '帮我续费会员，不要发票',
    '别忘了续费',
    '别付200，付150',
    'Renew it, no need to ask me',
    'Get the burger, no onions',
    'Send $25, not $52',
  ])('is not heard in %s', (text) => {
    expect(readAmount(text).objection).toBe(false);
  });
});

describe('mentions', () => {
  it('lists every amount with a currency in text order, wanted or not', () => {
    expect(readAmount('别付那3块5，订单8812付€20.50或$7').mentions).toEqual([
      { value: '3.5', currency: 'CNY' },
      { value: '20.5', currency: 'EUR' },
      { value: '7', currency: null },
    ]);
  });
});

it('names the language by its script', () => {
  expect(['买 AirPods', 'Pay ¥9', ''].map((text) => readAmount(text).language)).toEqual(['zh', 'en', 'en']);
});

describe('statedMinor', () => {
  it.each([
    ['$9', 'USD', 900],
    ['$9', 'HKD', 900],
    ['$9', 'CNY', undefined],
    ['9元', 'CNY', 900],
    ['9元', 'USD', undefined],
    ['9元', 'JPY', undefined],
    ['¥9', 'CNY', 900],
    ['¥9', 'JPY', 9],
    ['¥9.5', 'JPY', undefined],
    ['港币9元', 'HKD', 900],
    ['港币9元', 'CNY', undefined],
    ['nine pounds', 'GBP', 900],
    ['nine pounds', 'EUR', undefined],
    ['$9 Canadian', 'USD', undefined],
    ['Send $50, make that 65', 'CNY', undefined],
    ['Send mom 200', 'EUR', 20_000],
    ['Send mom 200', 'not a currency', undefined],
    ['$1.2345', 'USD', undefined],
    ['$900,719,925,474,099', 'USD', undefined],
  ])('reads %s in %s as %s', (text, currency, minor) => {
    expect(statedMinor(readAmount(text).total!, currency)).toBe(minor);
  });
});
