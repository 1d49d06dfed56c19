import { CENT, isWholeBelow, multiply, ONE } from './decimal.js';
import type { Unit } from './denomination.js';
import { measureOf } from './figures.js';
import { isHan } from './normalise.js';
import { at, endsClause, isLatin, kinds, pointsAtThing, Token } from './token.js';
import { narrow, UNITS } from './units.js';

interface Phrase {
  value: bigint;
  unit: Unit;
  end: number;
  unsure: boolean;
}

const TENTH = ONE / 10n;
const COUNTED = kinds('measure', 'labelAfter', 'percent', 'tenths', 'times', 'month', 'slash', 'scale');
const PRICE_LEADS = kinds('pay', 'priceNoun', 'fee', 'total', 'net', 'is', 'measure', 'plus');

function isChinese(token: Token): boolean {
  return isHan(token.text.charCodeAt(0));
}

function combine(a: Unit, b: Unit): Unit | undefined {
  if (a.generic !== b.generic) return a.generic ? b : a;
  return a.generic ? a : narrow(a, b);
}

/** Many currency words are also ordinary words: 两块蛋糕, 十分感谢, five pounds of coffee, a grand piano. */
function meansMoney(tokens: readonly Token[], index: number): boolean {
  const [before, number, unit, after] = [
    at(tokens, index - 1),
    at(tokens, index),
    at(tokens, index + 1),
    at(tokens, index + 2),
  ];
  const beforeNoun = after.kind === 'word';
  switch (unit.text) {
    case '块':
    case '块儿':
      if (after.kind === 'number' || after.kind === 'of' || after.text === '半' || after.kind === 'unit') return true;
      if (pointsAtThing(after) && !['一', '两'].includes(number.text)) return true;
      if (number.text === '一') return PRICE_LEADS.has(before.kind) && !beforeNoun;
      if (before.kind === 'buy' && beforeNoun) return false;
      return !isWholeBelow(number.value, 10n) || before.kind === 'pay' || !(beforeNoun || before.kind === 'buy');
    case 'canadian':
    case 'australian':
      return endsClause(after) || after.kind === 'to';
    case '分':
      return endsClause(after) && before.kind !== 'labelAfter';
    case '角':
    case '毛':
    case '毫':
    case '仙':
    case '文':
    case '刀':
    case '欧':
    case 'grand':
    case 'nickel':
    case 'won':
    case 'rand':
      return !beforeNoun;
    case 'c':
    case 'p':
      return !beforeNoun && before.kind !== 'labelBefore' && before.kind !== 'measure' && number.value < 100n * ONE;
    case 'pound':
    case 'pounds':
      if (number.value >= 1000n * ONE) return true;
      if (number.text === 'a' && (before.kind === 'unit' || before.kind === 'number')) return false;
      return (
        after.kind !== 'of' &&
        before.kind !== 'buy' &&
        !(unit.text === 'pound' && (beforeNoun || after.kind === 'measure'))
      );
    default:
      return !(number.text === 'a' && beforeNoun);
  }
}

/** Between two numbers, whether a sign or code belongs to the second: "in 1988 $ 35", but not "10 $ 30 $". */
function leadsNextNumber(tokens: readonly Token[], index: number): boolean {
  const [before, unit, number, after] = [
    at(tokens, index - 2),
    at(tokens, index),
    at(tokens, index + 1),
    at(tokens, index + 2),
  ];
  if (unit.unit?.style === 'name' || number.kind !== 'number') return false;
  if (before.kind === 'labelBefore' || before.kind === 'month') return true;
  if (unit.spaced !== number.spaced) return unit.spaced;
  if (after.unit) return after.unit.style === 'name' && after.unit.size === ONE;
  return !COUNTED.has(after.kind) && (unit.unit?.style === 'sign' || !isWholeBelow(number.value, 100n));
}

/** Takes the units after the number ("8亿元人民币", "75 USD million"), as long as they agree with those before it. */
function takeUnits(tokens: readonly Token[], phrase: Phrase): void {
  let sized = false;
  for (let taken = 0; taken < 3; taken++) {
    const token = at(tokens, phrase.end);
    if (token.kind === 'scale' && token.text.length > 3 && taken > 0 && !sized) {
      phrase.value *= token.value;
    } else {
      const unit = token.unit && combine(phrase.unit, token.unit);
      if (!token.unit || (taken > 0 && token.unit.size !== ONE)) return;
      const isSecond = taken > 0 || at(tokens, phrase.end - 2).kind === 'unit';
      if (isSecond && token.unit.style !== 'name' && at(tokens, phrase.end + 1).kind === 'number') return;
      phrase.unsure ||= !unit;
      if (!unit) return;
      phrase.value = multiply(phrase.value, token.unit.size) ?? 0n;
      sized ||= token.unit.size !== ONE;
      phrase.unit = unit;
    }
    phrase.end++;
  }
}

/** The value of a last figure with no unit of its own: the 5 of 3块5, the fifty of "twelve dollars fifty". */
function bareTail(tokens: readonly Token[], index: number, phrase: Phrase, size: bigint): bigint | undefined {
  const [before, number, after] = [at(tokens, index - 1), at(tokens, index), at(tokens, index + 1)];
  if (COUNTED.has(after.kind) || after.kind === 'dash' || !isWholeBelow(number.value, 100n)) return undefined;
  const digits = number.value / ONE;
  if (isChinese(before)) {
    if (before.text.endsWith('钱') || before.kind === 'and') return undefined;
    const isHundredths = size === TENTH || digits >= 10n || number.text.length > 1;
    // The last figure may count something (10块3只), though hardly in 9块9.
    const mayCount =
      measureOf(after) !== undefined || (after.kind === 'word' && after.text.length === 1 && digits !== 9n);
    phrase.unsure ||= mayCount || (size === TENTH && digits >= 10n) || !phrase.unit.generic;
    return digits * (isHundredths ? CENT : TENTH);
  }
  if (size === TENTH) return digits * CENT;
  if (number.text === 'one' && before.kind !== 'and') return undefined;
  if (!(
    endsClause(after) ||
    after.kind === 'and' ||
    after.kind === 'to' ||
    after.kind === 'for' ||
    after.text === 'more'
  ))
    return undefined;
  phrase.unsure ||= digits < 10n || before.unit?.style !== 'name';
  return digits * CENT;
}

/** Takes the smaller units that follow: 五元三毛, 两块半, "20 dollars and 43 cents". */
function takeTails(tokens: readonly Token[], phrase: Phrase, firstSize: bigint): void {
  for (let size = firstSize; size > CENT && size <= ONE && phrase.value % size === 0n;) {
    const next = at(tokens, phrase.end);
    if (next.text === '半' || next.text === 'and a half') {
      if (at(tokens, phrase.end + 1).kind === 'measure') return;
      phrase.value += size / 2n;
      phrase.end++;
      return;
    }
    const index = next.text === 'and' || next.text === '又' ? phrase.end + 1 : phrase.end;
    const number = at(tokens, index);
    const minor = at(tokens, index + 1).unit;
    if (number.kind !== 'number') return;
    const fits = minor && minor.size < size && combine(phrase.unit, minor);
    const tail = fits ? multiply(number.value, minor.size) : minor ? undefined : bareTail(tokens, index, phrase, size);
    if (tail === undefined || tail >= size) return;
    phrase.value += tail;
    phrase.unsure ||= number.unsure;
    phrase.end = index + (minor ? 2 : 1);
    size = minor?.size ?? CENT;
  }
}

/** Cantonese counts dollars with 個 when a fraction follows: 五個半, 個九, 三個一毫四. */
function cantonese(
  tokens: readonly Token[],
  index: number,
  value: bigint,
  prefix: Unit | undefined,
): Phrase | undefined {
  const [fraction, after] = [at(tokens, index + 1), at(tokens, index + 2)];
  const isFraction =
    fraction.text === '半' || (fraction.kind === 'number' && fraction.spelled && fraction.text.length === 1);
  const unit = prefix ?? UNITS.get('蚊');
  if (!unit || !isFraction || !(endsClause(after) || after.text === '毫')) return undefined;
  const phrase = { value, unit, end: index + 1, unsure: !prefix };
  takeTails(tokens, phrase, ONE);
  return phrase;
}

/** The currency written before a number, and where that number is: "$5", "USD $5", "人民币:5". */
function readPrefix(tokens: readonly Token[], start: number): { unit: Unit; index: number } | undefined {
  const first = at(tokens, start);
  const second = at(tokens, start + 1);
  if (!first.unit || (first.unit.style === 'name' && first.text !== 'dollar')) return undefined;
  const unit = second.unit?.style === 'sign' ? narrow(first.unit, second.unit) : first.unit;
  const index = second.unit?.style === 'sign' || second.text === ':' ? start + 2 : start + 1;
  return unit && { unit, index };
}

function readPhrase(tokens: readonly Token[], start: number): Phrase | undefined {
  const first = at(tokens, start);
  if (first.text === '个')
    return endsClause(at(tokens, start - 1)) ? cantonese(tokens, start, ONE, undefined) : undefined;
  const prefix = readPrefix(tokens, start);
  const index = prefix?.index ?? start;
  const number = at(tokens, index);
  if (number.kind !== 'number') return undefined;
  if (at(tokens, index + 1).text === '个' && (prefix?.unit.currency ?? 'HKD') === 'HKD') {
    return cantonese(tokens, index + 1, number.value, prefix?.unit);
  }
  const hyphenated = at(tokens, index + 1).text === '-' && at(tokens, index + 2).unit?.style === 'name';
  const end = hyphenated ? index + 2 : index + 1;
  const suffix = at(tokens, end).unit;
  const unit = prefix?.unit ?? (meansMoney(tokens, end - 1) && !leadsNextNumber(tokens, end) ? suffix : undefined);
  if (!unit) return undefined;
  const phrase = { value: number.value, unit, end, unsure: number.unsure || at(tokens, end).text === '分' };
  takeUnits(tokens, phrase);
  takeTails(tokens, phrase, phrase.end > end && suffix ? suffix.size : ONE);
  return phrase;
}

/** Marks that change or hide a figure: "-5元", "1e3元", "1 200 €", "nineteen ninety-nine dollars". */
function isDisturbed(tokens: readonly Token[], start: number, end: number): boolean {
  const [earlier, before, first, after] = [
    at(tokens, start - 2),
    at(tokens, start - 1),
    at(tokens, start),
    at(tokens, end),
  ];
  const last = at(tokens, end - 1);
  if (before.text === '负' || (before.kind === 'dash' && !first.spaced) || before.text === 'negative') return true;
  if (last.kind === 'number' && after.kind === 'number' && !last.spelled && !after.spelled && after.text.length >= 3)
    return true;
  if (last.kind === 'number' && after.kind === 'word' && !after.spaced && isLatin(after)) return true;
  // The sign is the decimal mark in 1€50.
  if (first.kind !== 'number')
    return before.kind === 'number' && !before.spelled && first.spaced === at(tokens, start + 1).spaced;
  if (first.text.length > 1 && first.text.startsWith('0') && first.text[1] !== '.') return true;
  if (before.kind === 'number')
    return (
      before.spelled === first.spelled &&
      (first.spelled || (before.text.length <= 3 && /^\d{3}(?!\d)/.test(first.text)))
    );
  if (before.kind === 'scale') return true;
  if (
    before.text === '，' &&
    earlier.kind === 'number' &&
    earlier.text.length <= 3 &&
    /^\d{3}(?!\d)/.test(first.text)
  ) {
    return at(tokens, start - 3).kind !== 'labelBefore';
  }
  const touches = !first.spaced && !before.spaced && earlier.kind === 'number' && !earlier.spelled && !first.spelled;
  return (
    touches &&
    (before.kind === 'word' ? !isChinese(before) : before.kind === 'filler' ? !isChinese(before) : before.text === '点')
  );
}

/** Replaces each number that has a currency, with its units and fractions, by one `money` token. */
export function joinMoneyPhrases(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (let i = 0; i < tokens.length;) {
    const first = at(tokens, i);
    const phrase =
      first.kind === 'number' || first.kind === 'unit' || first.kind === 'measure' ? readPhrase(tokens, i) : undefined;
    if (!phrase) {
      joined.push(first);
      i++;
      continue;
    }
    const money = new Token(
      { kind: 'money', value: phrase.value, unit: phrase.unit, measure: '' },
      first.text,
      first.spaced,
    );
    money.unsure = phrase.unsure || isDisturbed(tokens, i, phrase.end);
    money.topOfRange = first.topOfRange || at(tokens, phrase.end - 1).topOfRange || at(tokens, i + 1).topOfRange;
    money.spelled = first.spelled;
    joined.push(money);
    i = phrase.end;
  }
  return joined;
}
