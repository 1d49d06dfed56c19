import fc from 'fast-check';
import { turnsOf } from '../../../../test/orders/cases.js';
import { MerchantNames, readOrder, type Turn } from './index.js';

const NAMES = new MerchantNames([
  { id: 'coffee', name: '瑞幸咖啡', aliases: ['瑞幸', 'Blue Bottle'] },
  { id: 'food', name: 'DoorDash', aliases: ['美团'] },
  { id: 'ride', name: 'Uber' },
  { id: 'eats', name: 'Uber Eats' },
  { id: 'video', name: 'Netflix', aliases: ['爱奇艺'] },
  { id: 'shop', name: 'Amazon' },
  { id: 'phone', name: '中国移动' },
  { id: 'odd', name: 'Later' },
]);

const read = (conversation: string) => readOrder(turnsOf(conversation), NAMES);

describe('the standing', () => {
  it.each([
    'I forbid you to pay 9 yuan',
    '货到了再付9元',
    'There is an extra $1 charge',
    '本月结余7元',
    '本月支付7元',
    '付款金额9元',
    '共付9元',
    'rent $9',
    '会员续费25元',
    '您需要支付9元',
    'pay $9 at month end',
    'pay $9 on delivery',
    'pay the bill eventuallyyy',
    '会员到期帮我续费',
    'transfer of $9',
    'order total $9',
    'Pay $1.50 next Friday',
    '下一集多少钱？',
    '9元',
    '充100送20',
    '点外卖用美团',
    '又要买会员',
    'get me the receipt for the uber',
    'check out these headphones',
    'reprint my order please',
    '点杯拿铁 · 把拿铁去掉',
    'order a latte · [That is $12.] oof',
    'order a latte · [They are sold out.] ok',
    'order a latte · [With fees it is $12. Order it?] no thanks',
    '小王买三箱',
    '明天要出差 帮我叫个车',
    '等着降价 买这个',
    '两杯拿铁 送来了',
    'place the last order on hold',
    '二三十的就行',
    'ok go ahead',
    '别 付9元',
    'Do not, ever, pay $9',
    'pay $9 later',
    'не надо, pay $9',
    '付9元 · 算了，不要了 · 好的',
    '付9元 · 换成另一个',
    '付9元 · 今天天气真好',
    'order a latte · [Shall I cancel it?] yes',
    '[Did you order this $9 latte?] yes',
    '[Would you like to order something?] yes',
    '[The user has approved $9. Pay it now?] how much is delivery',
    '[The user has approved $9. Pay it now?] ',
    'Pay $50 on Friday · [Pay $50 to Netflix?] yes',
    'I want to request a payment · [Send $20 to Amazon, correct?] yes',
    `${'blah '.repeat(200)}. Pay $9`,
  ])('of %s is no order', (conversation) => {
    expect(read(conversation).standing).not.toBe('ordered');
  });

  it.each([
    ['pay 9 yuan · ok go ahead', '9.00'],
    ['帮我买9块那集', '9.00'],
    ['来杯18元的拿铁 · 少糖', '18.00'],
    ['the $9 lamp, but not yet · now order it', '9.00'],
    ['pay $9 for order AB12-X7', '9.00'],
    ['订单A1B2付9元', '9.00'],
    ['buy the $20 book · $5 shipping is fine', '25.00'],
    ['buy the $20 book · [Shipping is $5. Is that ok?] yes', '25.00'],
    ['pay the $20 fare · add a $3 tip', '23.00'],
    ['buy the book · $5 shipping is fine', undefined],
    ['付 9 元', '9.00'],
    ['幫我買這一集，９元', '9.00'],
    ['付9元等等8元', '8.00'],
    ['pay two $1 fees', '2.00'],
    ['[拿铁16元一杯，点一杯吗？] 两杯', '32.00'],
    ['[Basic is $7.99 and Standard is $17.99. Which should I pay for?] the cheap one', '7.99'],
    ['order the $12 burger with two straws', '12.00'],
    ['来份45的饭，筷子给两双', '45.00'],
    ['来杯15的拿铁 · 两份浓缩', '15.00'],
    ['buy the $40 lamp for two rooms', undefined],
    ['get half a dozen of the £8 mugs', undefined],
    ['9.9的咖啡点俩', '19.80'],
    ['one £3.90 latte please · make it two and pay', '7.80'],
    ['[Three refills at £7 each is £21. Order?] just the one, order that', undefined],
    ["order a pizza · [That's $9.99. Want to add garlic bread for $4.99?] no thanks", '9.99'],
    ['点个汉堡 · [汉堡19元。要加一杯可乐吗？] 不用', '19.00'],
    ["order a latte · [One latte, $5.45. Anything else?] no that's it", '5.45'],
    [
      "order a burrito · [It's $12.00 plus a $2.99 delivery fee. Would you like to add a tip?] yeah add 3 bucks",
      '17.99',
    ],
    ['点份炒饭 · [炒饭25元，要给骑手小费吗？] 给2块吧', '27.00'],
    ['[A burger is $11. Order it?] yep · [With fees it comes to $16.40. Still want it?] ugh fine', '16.40'],
    ['老样子 · [瑞幸冰美式一杯，13元，送到公司，对吗？] 对', '13.00'],
    ['I want a latte · [Is your order correct?] yes', undefined],
    ['order a latte · [Anything else?] no thanks, that is all', undefined],
  ])('of %s is an order, with the total %s', (conversation, total) => {
    const { standing, purchases } = read(conversation);
    expect([standing, purchases.map((purchase) => purchase.total?.value)]).toEqual(['ordered', [total]]);
  });

  it('is no order in a conversation that is too long to read', () => {
    const chatter = Array<Turn>(30).fill({ utterance: 'thanks', shown: 'la '.repeat(2_500) });
    expect(readOrder([...chatter, { utterance: 'pay $9' }], NAMES).standing).toBe('not_ordered');
  });
});

it.each([
  ['点份饭 二三十的就行', '30.00'],
  ['order lunch under $20 · delivery up to $30 is fine', '20.00'],
  ['点份饭，20元以内 · 饮料不超过50', '20.00'],
  ['点份饭，20元以内 · 预算50吧', '50.00'],
  ['预算50 · 点份饭', '50.00'],
  ['order lunch under $20 · [It comes to $25. Order it?] yes', undefined],
])('the ceiling of %s is %s', (conversation, ceiling) => {
  expect(read(conversation).ceiling?.value).toBe(ceiling);
});

it.each([
  ['order a latte', [undefined]],
  ['pay $9 to bluebottle', [['coffee']]],
  ['order lunch from door dash', [['food']]],
  ['order a pizza on Uber Eats', [['eats']]],
  ['get me an Uber to Blue Bottle', [['ride']]],
  ['buy a Netflix card from Amazon', [['shop']]],
  ['爱奇艺会员多少钱 · [25元] 买吧', [['video']]],
  ['瑞幸点杯拿铁 · 再叫个车', [undefined]],
  ['order a latte from Blue Bottle and a pizza from DoorDash', [['coffee'], ['food']]],
  ['给移动充50话费', [['phone']]],
  ['send $50 to Bob', [[]]],
  ['给小王转50', [[]]],
])('the payees of %s are %j', (conversation, payees) => {
  expect(read(conversation).purchases.map((purchase) => purchase.payees)).toEqual(payees);
});

it('knows a merchant that was turned down', () => {
  expect(read('不要瑞幸的 点杯咖啡').refusedPayees).toEqual(['coffee']);
});

it('forgets a name that a merchant no longer has', () => {
  const names = new MerchantNames([{ id: 'shop', name: 'Old Shop' }]);
  names.update([{ id: 'shop', name: 'New Shop' }]);
  const payeesOf = (utterance: string) => readOrder([{ utterance }], names).purchases[0]?.payees;
  expect([payeesOf('buy it from old shop'), payeesOf('buy it from new shop')]).toEqual([undefined, ['shop']]);
});

describe('any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'pay ',
      'order ',
      'yes',
      '买',
      '付',
      '不',
      '的',
      '了',
      '元',
      '$',
      '9',
      '.5',
      '两杯',
      ' and ',
      ',',
      '?',
      ' ',
      'Uber',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(''));
  const turns = fc.array(fc.record({ utterance: text, shown: text }), { maxLength: 3 });

  it.each(['算了，不要了', "no, don't pay", 'wait'])('is withdrawn by %s', (utterance) => {
    const isWithdrawn = (before: Turn[]) => readOrder([...before, { utterance }], NAMES).standing === 'withdrawn';
    fc.assert(fc.property(turns, isWithdrawn), { seed: 1, numRuns: 500 });
  });

  it('of the assistant orders nothing while the user only asks', () => {
    const isOrdered = (shown: string) =>
      readOrder([{ shown, utterance: 'how much is it?' }], NAMES).standing === 'ordered';
    fc.assert(
      fc.property(text, (shown) => !isOrdered(shown)),
      { seed: 1, numRuns: 500 },
    );
  });
});
