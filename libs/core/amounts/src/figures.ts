import { isWholeBelow, ONE } from './decimal.js';
import {
  at,
  endsClause,
  isDeterminer,
  isLatin,
  isPrice,
  kinds,
  pointsAtThing,
  skip,
  type Kind,
  type Likeness,
  type Token,
} from './token.js';

/** The measure of "each", which fits any count, and of English nouns that the vocabulary does not know. */
export const ANY = 'any';
export const ITEM = 'item';

/** A bare number straight after one of these is a price. */
const PRICE_LEADS = new Set([
  ...kinds('pay', 'paid', 'done', 'priceNoun', 'fee', 'recurring', 'total', 'net', 'list', 'past', 'balance'),
  ...kinds('each', 'add', 'plus', 'minus', 'offer', 'included', 'correct', 'not', 'without'),
  ...kinds('atMost', 'below', 'over', 'about'),
]);
/** A bare number before one of these is not the quantity of something. */
const PRICE_TRAILS = new Set([
  ...kinds('break', 'questionMark', 'filler', 'article', 'to', 'for', 'and', 'or', 'is', 'dash', 'slash'),
  ...kinds('pay', 'paid', 'buy', 'priceNoun', 'fee', 'total', 'net', 'now', 'together'),
  ...kinds('each', 'per', 'times', 'plus', 'minus', 'off', 'offer', 'not', 'no', 'without', 'correct', 'instead'),
  ...kinds('stop', 'atMost', 'atMostAfter', 'about', 'vagueAfter', 'act', 'add', 'foreign'),
]);
/** Words that may stand between a verb and its amount, as a payee does. */
const PAYEE = kinds('word', 'filler', 'of', 'measure');
/** Letters that digits may follow in a name: G102, A12345, iPhone 16. */
const NAME_PARTS = kinds('word', 'article', 'scale', 'unit');
const MAX_PAYEE_TOKENS = 6;
const MAX_FILLERS = 4;
/** Longer bare digits are phone, card and order numbers. */
const MAX_BARE_DIGITS = 6;
const MAX_ADJECTIVES = 3;

/** Words that are measures only after a number: 两块蛋糕, 三双鞋, five pounds of coffee. */
const MEASURES_AFTER_NUMBER = new Map([
  ['块', '块'],
  ['块儿', '块'],
  ['双', '双'],
  ['只', '只'],
  ['把', '把'],
  ['周', 'week'],
  ['打', 'dozen'],
  ['pound', 'pound'],
  ['pounds', 'pound'],
]);

/** Retirement plans, whose names look like thousands and billions. */
const PLANS = new Set(['401k', '403b', '457b']);
const DESCRIBING = new Set(['装', '后', '前', 'ago', 'in', 'within']);

export function measureOf(token: Token): string | undefined {
  return token.kind === 'measure' ? token.measure : MEASURES_AFTER_NUMBER.get(token.text);
}

function isYear({ text, value, spelled }: Token): boolean {
  return (
    (text.length === 4 || spelled) &&
    value > 1900n * ONE &&
    value < 2100n * ONE &&
    value !== 2000n * ONE &&
    !/[百千]/.test(text)
  );
}

/** Dates, times, sizes, model and order numbers. */
function isLabel(tokens: readonly Token[], index: number, chinese: boolean): boolean {
  const [earlier, before, number, after] = [
    at(tokens, index - 2),
    at(tokens, index - 1),
    at(tokens, index),
    at(tokens, index + 1),
  ];
  if (before.text === 'card' && number.text.includes('.')) return false;
  if (before.kind === 'labelBefore' || before.kind === 'month' || after.kind === 'labelAfter' || after.kind === 'month')
    return true;
  if (before.kind === 'is' && earlier.kind === 'labelBefore' && earlier.text !== 'invoice') return true;
  if (
    after.text === '月' ||
    (after.text === '年' && isYear(number)) ||
    (before.kind === 'labelAfter' && after.text === '分')
  )
    return true;
  if (number.spelled) return false;
  if (PLANS.has(number.text)) return true;
  if (
    before.kind === 'labelAfter' &&
    !isLatin(before) &&
    earlier.kind !== 'measure' &&
    number.text.length > 2 &&
    !number.text.includes('.')
  )
    return true;
  if (before.kind === 'label' && /^\d{3,4}$/.test(before.text) && number.text.length === 4) return true;
  if (number.text.length > MAX_BARE_DIGITS && /^\d+$/.test(number.text)) return true;
  if (number.text.startsWith('0') && number.text[1] !== '.') return true;
  if (before.text === 'order' && number.text.length > 2) return true;
  if (before.text === '-' && !before.spaced && (earlier.kind === 'word' || earlier.kind === 'label')) return true;
  if (NAME_PARTS.has(before.kind) && isLatin(before) && (chinese || !number.spaced)) return true;
  return (after.kind === 'word' || after.kind === 'vagueAfter') && isLatin(after) && !after.spaced;
}

/** "Two lattes, make it three": the figure before the correction was a count. */
function correctsCount(tokens: readonly Token[], index: number): boolean {
  if (at(tokens, index - 1).kind !== 'correct' || !isWholeBelow(at(tokens, index).value, 10n)) return false;
  const last = at(
    tokens,
    skip(tokens, index - 1, -1, (token) => token.kind !== 'count' && !isPrice(token)),
  );
  return last.kind === 'count' && last.measure === ITEM;
}

/** What the number counts, if it is a quantity. */
function countedMeasure(tokens: readonly Token[], index: number, chinese: boolean): string | undefined {
  const [before, number, after] = [at(tokens, index - 1), at(tokens, index), at(tokens, index + 1)];
  const measure = measureOf(after);
  if (measure !== undefined && (measure !== 'dozen' || after.text !== '打' || number.value < 10n * ONE)) return measure;
  if (!isWholeBelow(number.value, 1000n) || after.text === 'in') return undefined;
  if (after.kind === 'foreign' && at(tokens, index + 2).kind !== 'word') return undefined;
  if (correctsCount(tokens, index)) return ITEM;
  if (before.kind === 'times' && before.text !== '@' && !(at(tokens, index - 2).kind === 'count')) return ITEM;
  if (after.kind === 'times')
    return at(tokens, index + 2).kind === 'number' && at(tokens, index + 2).value < number.value ? undefined : ITEM;
  if (chinese)
    return before.kind === 'buy' && !number.spelled && after.kind === 'word' && number.value < 100n * ONE
      ? ITEM
      : undefined;
  if (after.kind === 'number' && isSize(tokens, index + 1)) return ITEM;
  if (before.kind === 'buy' || (after.kind === 'money' && before.kind !== 'word')) return nounMeasure(tokens, index);
  const beforeNoun =
    after.kind === 'word' ||
    after.kind === 'foreign' ||
    after.kind === 'of' ||
    after.kind === 'labelBefore' ||
    (after.text === '-' && at(tokens, index + 2).kind === 'measure');
  return beforeNoun || (after.kind === 'at' && before.kind !== 'word') ? nounMeasure(tokens, index) : undefined;
}

/** "3 large boxes" counts boxes. */
function nounMeasure(tokens: readonly Token[], index: number): string {
  for (let i = index + 1; i <= index + MAX_ADJECTIVES; i++) {
    const token = at(tokens, i);
    if (token.kind === 'measure') return token.measure;
    if (token.kind !== 'word' && token.text !== '-') break;
  }
  return ITEM;
}

/** The nearest word before `index` that is not a payee or a filler. */
function governor(tokens: readonly Token[], index: number): Token {
  let i = index - 1;
  while (i > index - MAX_PAYEE_TOKENS && PAYEE.has(at(tokens, i).kind)) i--;
  return at(tokens, i);
}

function isRangeLink(link: Token, other: Token): boolean {
  return (link.kind === 'dash' || link.kind === 'or' || link.kind === 'to') && isPrice(other);
}

/** Shapes in which only a price stands: an end of a range, 15一杯, 每件199, 200以内. */
function isInPriceFrame(tokens: readonly Token[], index: number, back: number): boolean {
  const [earlier, before, after, further] = [
    at(tokens, back - 1),
    at(tokens, back),
    at(tokens, index + 1),
    at(tokens, index + 2),
  ];
  if (isRangeLink(after, further) || after.kind === 'each' || after.kind === 'atMostAfter') return true;
  if (after.kind === 'atMost' && endsClause(further)) return true;
  if (after.text === '一' && measureOf(further) !== undefined) return true;
  const followsUnit = before.kind === 'measure' && (earlier.kind === 'per' || earlier.text === '一');
  return after.kind !== 'word' && (followsUnit || isRangeLink(before, earlier));
}

/** After a word that leads a price, some numbers are still names: "bill 4471", 交302的房租, 打10086. */
function mayBeName(tokens: readonly Token[], index: number, before: Token): boolean {
  const [number, after] = [at(tokens, index), at(tokens, index + 1)];
  if (isYear(number)) return true;
  if (number.spelled || number.value % (100n * ONE) === 0n || number.text.includes('.')) return false;
  if (before.text === '打' || before.text === '发') return endsClause(after);
  if (before.text === 'bill' || before.text === '账单' || before.text === 'payment') return true;
  return (
    before.kind === 'pay' &&
    after.kind === 'of' &&
    at(tokens, index + 2).kind === 'priceNoun' &&
    number.value % (10n * ONE) !== 0n
  );
}

/** A number after one of these says something about a person or the weather: 我175, 考了98, 零下15. */
const DESCRIBERS = new Set(['我', '你', '他', '她', '了', '下', '今年', '还有']);
const LOCATIVES = new Set(['到', '至', '去', '在', '往', '址']);
/** Goods that come in numbered sizes, with the numbers that are usual for them. */
const SIZES: readonly (readonly [RegExp, RegExp])[] = [
  [/[鞋靴]/, /^(?:3[4-9]|4[0-7])(?:\.5)?$/],
  [/[衣衫裤裙恤件]/, /^1[5-9][05]$/],
  [/[机盘存]|phone|pad/, /^(?:64|128|256|512)$/],
  [/[房室间]/, /^\d{1,2}[01][1-9]$/],
];

/** 送到公司302, 42的鞋. */
function mayBePlaceOrSize(tokens: readonly Token[], index: number): boolean {
  const number = at(tokens, index);
  const lead = at(
    tokens,
    skip(tokens, index - 1, -1, ({ kind, text }) => !LOCATIVES.has(text) && (kind === 'word' || kind === 'is')),
  );
  if (LOCATIVES.has(lead.text) && /^\d+$/.test(number.text) && !pointsAtThing(at(tokens, index + 1))) return true;
  // Graphics cards and screens have such names, and prices of this size rarely do.
  if (/^\d{4}$/.test(number.text) && !/(?:00|[89])$/.test(number.text) && at(tokens, index - 1).kind !== 'break')
    return true;
  const around = tokens.slice(Math.max(0, index - MAX_PAYEE_TOKENS), index + MAX_PAYEE_TOKENS);
  return SIZES.some(([goods, size]) => size.test(number.text) && around.some(({ text }) => goods.test(text)));
}

/** "By 12.05" and "book the 10.30" may be times of day. */
function mayBeTime(tokens: readonly Token[], index: number): boolean {
  if (!/^(?:1?\d|2[0-3])\.[0-5][05]$/.test(at(tokens, index).text)) return false;
  const lead = tokens.slice(Math.max(0, index - MAX_FILLERS), index);
  return (
    ['at', 'by'].includes(at(tokens, index - 1).text) || lead.some(({ text }) => text === 'book' || text === 'reserve')
  );
}

/** "Buy it for 45". Up to a dozen, the number is as likely an hour or a party's size. */
function isPriceOfIt(tokens: readonly Token[], index: number): boolean {
  const [verb, object, before] = [at(tokens, index - 3), at(tokens, index - 2), at(tokens, index - 1)];
  return (
    before.kind === 'for' &&
    object.kind === 'filler' &&
    ['buy', 'get', 'take', 'grab'].includes(verb.text) &&
    at(tokens, index).value > 12n * ONE
  );
}

/** Whether a number with no currency is surely a price, perhaps one, or none. */
function priceLikeness(tokens: readonly Token[], index: number, chinese: boolean): Likeness {
  const [number, after] = [at(tokens, index), at(tokens, index + 1)];
  let back = index - 1;
  while (back > index - MAX_FILLERS && (at(tokens, back).kind === 'filler' || at(tokens, back).text === 'of')) back--;
  const before = at(tokens, back);
  // A lone numeral is usually part of a name or an idiom: 张三, 一般, "the blue one".
  if (number.spelled && (chinese ? number.text.length === 1 : number.text === 'one' || number.text === 'a'))
    return 'none';
  if (isInPriceFrame(tokens, index, back)) return 'sure';
  if (!chinese && mayBeTime(tokens, index)) return 'weak';
  // "The 4k" and 4k的 name a screen or a race.
  if (number.abbreviated && (isDeterminer(at(tokens, index - 1)) || pointsAtThing(after))) return 'none';
  const standsFree =
    PRICE_TRAILS.has(after.kind) ||
    after.text === 'from' ||
    (chinese
      ? after.kind === 'of'
      : after.text === 'one' || (after.text === 'in' && at(tokens, index + 2).kind === 'unit'));
  if (PRICE_LEADS.has(before.kind)) return standsFree && !mayBeName(tokens, index, before) ? 'sure' : 'weak';
  if (!standsFree || isYear(number)) return 'none';
  if (before.kind === 'is' || before.kind === 'now' || before.kind === 'was') {
    const subject = governor(tokens, back);
    if (DESCRIBERS.has(before.text) && !PRICE_LEADS.has(subject.kind)) return 'weak';
    return PRICE_LEADS.has(subject.kind) || isPrice(subject)
      ? 'sure'
      : subject.kind === 'labelBefore'
        ? 'weak'
        : 'likely';
  }
  // English allows one word for the payee: "send mom 200", but not "pay bus line 200".
  const verb = chinese ? governor(tokens, index) : at(tokens, index - 2);
  if (verb.kind === 'pay' && PAYEE.has(before.kind)) return mayBeName(tokens, index, verb) ? 'weak' : 'sure';
  if (number.abbreviated) return endsClause(before) ? 'weak' : 'none';
  if (DESCRIBERS.has(at(tokens, index - 1).text) && !pointsAtThing(after)) return 'weak';
  if (chinese) return before.kind === 'to' ? 'none' : mayBePlaceOrSize(tokens, index) ? 'weak' : 'likely';
  if (number.text.includes('.')) return /\.\d\d$/.test(number.text) || endsClause(before) ? 'likely' : 'weak';
  if (endsClause(before) && after.kind !== 'for') return 'likely';
  if (after.text === 'one' || isPriceOfIt(tokens, index)) return 'likely';
  return before.kind === 'and' || before.kind === 'no' ? 'weak' : 'none';
}

/** "12-pack" and "a 6 piece box" give the size of one thing. */
function isSize(tokens: readonly Token[], index: number): boolean {
  const [before, number, after] = [at(tokens, index - 1), at(tokens, index), at(tokens, index + 1)];
  if (after.text === '-') return at(tokens, index + 2).kind === 'measure';
  const isSingular = after.text === 'pack' || after.text === 'piece' || after.text === 'pc';
  return number.value > ONE && (isSingular || (before.kind === 'article' && after.kind !== 'times'));
}

function classify(tokens: readonly Token[], index: number, chinese: boolean): Kind {
  const [number, after] = [at(tokens, index), at(tokens, index + 1)];
  if (after.kind === 'percent' || after.kind === 'tenths') return 'rate';
  if (isLabel(tokens, index, chinese)) return 'label';
  const measure = countedMeasure(tokens, index, chinese);
  if (measure !== undefined) {
    number.measure = measure;
    const further = at(tokens, index + 2);
    // 3天内, 10公斤装 and "in 3 days" describe something; they are not how many to buy.
    const describes =
      isSize(tokens, index) ||
      further.kind === 'atMostAfter' ||
      (measure === '米' && further.kind === 'of') ||
      DESCRIBING.has(further.text) ||
      DESCRIBING.has(at(tokens, index - 1).text);
    return describes ? 'label' : 'count';
  }
  number.likeness = priceLikeness(tokens, index, chinese);
  return number.likeness === 'none' ? 'label' : 'bare';
}

/** Decides what each number without a currency is: a bare price, a count, a rate or a label. */
export function classifyFigures(tokens: readonly Token[], chinese: boolean): void {
  for (let i = 0; i < tokens.length; i++) {
    const token = at(tokens, i);
    if (token.kind === 'number') token.kind = classify(tokens, i, chinese);
  }
}
