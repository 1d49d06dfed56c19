import fc from 'fast-check';
import { ORDER_TOTALS } from '../test/orders.js';
import { ENGLISH_TOTALS, ENGLISH_WITHOUT_TOTAL } from '../test/utterances-en.js';
import { CHINESE_TOTALS, CHINESE_WITHOUT_TOTAL } from '../test/utterances-zh.js';
import { readAmount, statedMinor } from './index.js';

const SETTINGS = { seed: 20_270_101, numRuns: 2000 };
const TOTALS = [...CHINESE_TOTALS, ...ENGLISH_TOTALS].map(([text]) => text!);
const TEXTS = [...TOTALS, ...ORDER_TOTALS.map(([text]) => text), ...CHINESE_WITHOUT_TOTAL, ...ENGLISH_WITHOUT_TOTAL];

/** Zeros are likely, because they are where numerals are irregular. */
const wholeNumbers = fc
  .array(fc.oneof(fc.constant(0), fc.integer({ min: 0, max: 9 })), { minLength: 1, maxLength: 12 })
  .map((digits) => Number(digits.join('')) || 1);

function chinese(n: number, digits: string, small: string): string {
  const scales = [
    [1e8, '亿'],
    [1e4, '万'],
    [1000, small[2]!],
    [100, small[1]!],
    [10, small[0]!],
  ] as const;
  const [size, name] = scales.find(([size]) => n >= size) ?? [];
  if (!size) return digits[n]!;
  const rest = n % size;
  const tail = rest === 0 ? '' : (rest < size / 10 ? '零' : '') + chinese(rest, digits, small);
  return chinese(Math.floor(n / size), digits, small) + name + tail;
}

function english(n: number, and: string): string {
  const small =
    'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
  if (n < 20) return small.split(' ')[n - 1]!;
  const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
  if (n < 100) return tens[Math.floor(n / 10) - 2]! + (n % 10 ? `-${english(n % 10, and)}` : '');
  const scales = [
    [1e9, 'billion'],
    [1e6, 'million'],
    [1000, 'thousand'],
    [100, 'hundred'],
  ] as const;
  const [size, name] = scales.find(([size]) => n >= size)!;
  const rest = n % size;
  return `${english(Math.floor(n / size), and)} ${name}${rest ? ` ${rest < 100 ? and : ''}${english(rest, and)}` : ''}`;
}

function minorOf(text: string, currency: string) {
  const { total } = readAmount(text);
  return total && statedMinor(total, currency);
}

it.each([
  ['everyday', '零一二三四五六七八九', '十百千'],
  ['financial', '零壹贰叁肆伍陆柒捌玖', '拾佰仟'],
])('reads back any amount in %s Chinese numerals', (_, digits, small) => {
  const property = fc.property(wholeNumbers, fc.nat(9), fc.nat(9), (yuan, jiao, fen) => {
    const fraction = (jiao ? `${digits[jiao]!}角` : fen ? '零' : '') + (fen ? `${digits[fen]!}分` : '');
    expect(minorOf(`请支付${chinese(yuan, digits, small)}元${fraction}`, 'CNY')).toBe(yuan * 100 + jiao * 10 + fen);
  });
  fc.assert(property, SETTINGS);
});

it('reads back any amount in English words', () => {
  const property = fc.property(wholeNumbers, fc.nat(99), fc.constantFrom('', 'and '), (dollars, cents, and) => {
    const text = `Pay ${english(dollars, and)} dollars${cents ? ` and ${english(cents, and)} cents` : ''}`;
    expect(minorOf(text, 'USD')).toBe(dollars * 100 + cents);
  });
  fc.assert(property, SETTINGS);
});

it('reads back any amount in Western, Indian and European digits', () => {
  const property = fc.property(
    wholeNumbers,
    fc.nat(99),
    fc.constantFrom('en-US', 'en-IN', 'de-DE'),
    (euros, cents, locale) => {
      const figure = (euros + cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(minorOf(`Pay €${figure}`, 'EUR')).toBe(euros * 100 + cents);
    },
  );
  fc.assert(property, SETTINGS);
});

it('gives a well-formed reading of any string', () => {
  const fragment = fc
    .tuple(fc.constantFrom(...TEXTS), fc.nat(30), fc.nat(12))
    .map(([text, from, length]) => text.slice(from % text.length).slice(0, length));
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({
      unit: fc.constantFrom(...Array.from('0159.,-/: $¥k%x零一两十百万亿点块毛分半个折\ud800')),
      maxLength: 60,
    }),
    fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join('')),
  );
  const property = fc.property(texts, fc.boolean(), (text, isOrder) => {
    const { total, ceiling, mentions, prices, objection } = readAmount(text, { isOrder });
    for (const stated of [total, ceiling, ...mentions, ...prices])
      if (stated) expect(stated.value).toMatch(/^\d+(\.\d+)?$/);
    if (total) expect([Number(total.value) > 0, objection]).toEqual([true, false]);
  });
  fc.assert(property, { ...SETTINGS, numRuns: 10_000 });
});

it.each(['9', '九千万', '1,1.', '$5 and ', 'nine hundred ', '别', 'a1-', '9 um ', '两杯9的'])(
  'finds no total in a very long run of %s',
  (piece) => {
    expect(readAmount(`付${piece.repeat(20_000)}元`).total).toBeNull();
    expect(readAmount(`付${piece.repeat(20_000)}元`, { isOrder: true }).total).toBeNull();
  },
);

describe('the same words typed differently', () => {
  const agree = (vary: (text: string, seed: number) => string) => {
    const property = fc.property(fc.constantFrom(...TEXTS), fc.nat(), (text, seed) => {
      expect(readAmount(vary(text, seed))).toEqual(readAmount(text));
    });
    fc.assert(property, SETTINGS);
  };

  it('agree with other white space', () => {
    const spaces = ['  ', '\t', '\r\n', '\u00a0', '\u3000'];
    agree((text, seed) => ` ${text} `.replaceAll(' ', spaces[seed % spaces.length]!));
  });

  it('agree with spaces around Chinese characters', () => {
    agree((text) => text.replace(/\p{Script=Han}/gu, ' $& '));
  });

  it('agree in full width and upper case', () => {
    // A wide comma after narrow digits is a clause break, which widening the digits would hide.
    const widen = (char: string) => String.fromCharCode(char.charCodeAt(0) + 0xfee0);
    agree((text) => (/\d，\d/.test(text) ? text : text.replace(/[!-~]/g, (char) => widen(char.toUpperCase()))));
  });

  it('agree with invisible characters anywhere', () => {
    const marks = '\u200b\u200d\u2060\ufeff\u00ad\u202e';
    agree((text, seed) =>
      Array.from(text, (char, i) => ((seed >> (i % 31)) & 1 ? char + marks[i % marks.length]! : char)).join(''),
    );
  });
});

it('finds no total once the person takes the order back', () => {
  for (const text of TOTALS) {
    for (const ending of ['。算了，别付了', ". Actually, don't pay."]) {
      expect([text, readAmount(text + ending)]).toMatchObject([text, { total: null, objection: true }]);
    }
  }
});
