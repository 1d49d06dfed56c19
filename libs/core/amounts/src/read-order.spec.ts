import { MISREADINGS } from '../test/misreadings.js';
import { ORDER_TOTALS, ORDERS_WITHOUT_TOTAL } from '../test/orders.js';
import { ENGLISH_TOTALS } from '../test/utterances-en.js';
import { CHINESE_TOTALS } from '../test/utterances-zh.js';
import { hasChinese, normalise, numbersIn, readAmount } from './index.js';

const readOrder = (text: string) => readAmount(text, { isOrder: true });

describe('the total of an order', () => {
  it.each(ORDER_TOTALS)('in %s is %s', (text, value) => {
    expect(readOrder(text).total?.value).toBe(value.toFixed(2));
  });

  it.each(ORDERS_WITHOUT_TOTAL)('is left open in %s', (text) => {
    expect(readOrder(text).total).toBeNull();
  });

  it('is the total that the same words give when they are not known to be an order', () => {
    for (const [text = ''] of [...CHINESE_TOTALS, ...ENGLISH_TOTALS]) {
      expect([text, readOrder(text).total]).toEqual([text, readAmount(text).total]);
    }
  });
});

describe.each(Object.entries(MISREADINGS))('%s', (_, cases) => {
  it.each(cases.map(([text, right]) => ({ text, right })))('gives no wrong total in $text', ({ text, right }) => {
    for (const { total } of [readAmount(text), readOrder(text)]) {
      expect([null, right]).toContain(total && `${total.value} ${total.currency ?? ''}`.trim());
    }
  });
});

it.each([
  '本月结余8元',
  '今年盈余5元',
  '本月节余金额8元',
  '净资产为500元',
  '今日营业额一共900元',
  'Net worth: $500',
  'Revenue is $80',
])('finds no reason to take %s for a price', (text) => {
  expect(readAmount(text).total).toBeNull();
});

describe('the prices', () => {
  const listed = (text: string) =>
    readOrder(text)
      .prices.map(
        ({ value, role, isFee, isPerUnit }) =>
          `${Number(value)} ${role}${isFee ? ' fee' : ''}${isPerUnit ? ' each' : ''}`,
      )
      .join(', ');

  it.each([
    ['那个199的', '199 wanted'],
    ['spotify, 11.99', '11.99 wanted'],
    ['netflix 15', '15 wanted'],
    ['57是吧', '57 wanted'],
    ['二三十', '30 ceiling'],
    ['大概五十块', '50 vague'],
    ['send 500 naira', '500 wanted'],
    ['那不要19的了，下单26那个', '19 refused, 26 wanted'],
    ['was $120, now $89', '120 aside, 89 wanted'],
    ['余额800，每杯14', '800 aside, 14 wanted each'],
    ['$5 shipping is fine', '5 wanted fee'],
    ['$25 fare and add 5 for the driver', '25 wanted, 5 wanted fee'],
    ['面20，跑腿费4块，打包费1块', '20 wanted, 4 wanted fee, 1 wanted fee'],
    ['tip 3', '3 wanted fee'],
    ['delivery up to $30', '30 ceiling fee'],
    ['运费不超过10块', '10 ceiling fee'],
    ['3月15日下午3点，两杯500ml的，订单A12B，电话13912345678', ''],
    ['2 of the iPhone 16 at 7:30 on March 3 for order #AB-1234', ''],
  ])('in %s are %s', (text, expected) => {
    expect(listed(text)).toBe(expected);
  });

  it('are sure only when they must be prices and have one reading', () => {
    const texts = ['pay $9', '付25', '那个199的', 'netflix 15', 'pay $2 hundo'];
    expect(texts.map((text) => readOrder(text).prices[0]?.isSure)).toEqual([true, true, false, false, false]);
  });
});

it.each([
  ['来两份', 2],
  ['latte x2', 2],
  ['拿铁×2', 2],
  ['4 of those', 4],
  ['two cold brews', 2],
  ['买三集', 3],
  ['来一杯', 1],
  ['18一份的炒河粉要三份', 3],
  ['两份，不对，三份', 3],
  ['两份，不对，一份', 1],
  ['two lattes, actually make it three', 3],
  ['two 12-packs', 2],
  ['三个月的会员', null],
  ['the 12-pack', null],
  ['a 12 pack of coke', null],
  ['2% milk', null],
  ['两三份', null],
  ['2 or 3 coffees', null],
  ['两杯拿铁和三个贝果', null],
  ['a table for 4 people', null],
  ['order my usual', null],
])('the quantity in %s is %s', (text, quantity) => {
  expect(readOrder(text).quantity).toBe(quantity);
});

it.each([
  ['二三十的就行', 30],
  ['三四十块', 40],
  ['七八块的', 8],
  ['十七八块', 18],
  ['一两百', 200],
  ['nothing over $25', 25],
  ['no more than 25', 25],
  ['五十以内', 50],
  ['别超30', 30],
  ['keep it under 30 bucks', 30],
  ['get lunch 30 tops', 30],
  ['不要太甜的30以内', 30],
  ['不要太甜的最多30', 30],
  ['under $20, delivery up to $30', 20],
  ['50以内，运费不超过10块', 50],
  ['含运费不超过50', 50],
  ['加上配送费50以内', 50],
  ['30以内免配送费', 30],
  ['under $30 with delivery', 30],
  ['under $30 including tip', 30],
  ['food and delivery under $30', 30],
  ['order pizza delivery under $30', 30],
  ['delivery up to $30', null],
  ['up to $5 for shipping', null],
  ['keep the tip under $5', null],
  ['运费10块以内', null],
  ['至少二三十', null],
])('the ceiling of the order %s is %s', (text, value) => {
  expect(readOrder(text)).toMatchObject({ total: null, ceiling: value && { value: value.toFixed(2) } });
});

it('folds traditional characters, width and case', () => {
  expect(normalise('麻煩 幫我訂這間飯店的雞腿麵，確認後結帳，別參加 ＯＫ')).toBe(
    '麻烦帮我订这间饭店的鸡腿面,确认后结账,别参加ok',
  );
  expect(['買', 'buy'].map(hasChinese)).toEqual([true, false]);
});

it('still finds the numbers that are no price', () => {
  expect(['401k', '七八'].flatMap(numbersIn)).toEqual(['401000', '78']);
});
