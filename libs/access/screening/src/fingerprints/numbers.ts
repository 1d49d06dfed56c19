import { numbersIn } from '#core/amounts';
import type { Range } from '#access/detector';

interface WrittenNumber extends Range {
  /** A decimal without separators, leading zeros or trailing zeros. */
  readonly value: string;
}

/** One number can be written in each of these ways, and one text can often be read in several. */
const NOTATIONS: readonly { readonly pattern: RegExp; readonly point: string }[] = [
  { pattern: /(?<!\d\.?)\d{1,24}(?:\.\d{1,12})?(?!\d)/g, point: '.' },
  { pattern: /(?<!\d)\d{1,4}(?:[,'’_ ]\d{2,4}){0,5}[,'’_ ]\d{3,4}(?:\.\d{1,12})?(?!\d)/g, point: '.' },
  { pattern: /(?<!\d)(?:\d{1,3}(?:[. ]\d{3}){1,6}(?:,\d{1,12})?|\d{1,24},\d{1,2})(?!\d)/g, point: ',' },
  { pattern: /(?<!\d)\d(?:[ -]\d){2,23}(?!\d)/g, point: '.' },
];

const HAN_NUMERALS = '零〇一二两兩三四五六七八九十百千万萬亿億壹贰貳叁參肆伍陆陸柒捌玖拾佰仟';
const NUMBER_WORD = String.raw`(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)\b`;
const IN_WORDS = new RegExp(
  [
    String.raw`(?<![\d.,])\d[\d,.]{0,15} ?(?:thousand|[mb]illion|bn|[km])\b`,
    String.raw`(?<![\d.,])(?:\d[\d,.]{0,15} ?)?[${HAN_NUMERALS}](?:[点點]?[\d${HAN_NUMERALS}]){0,30}`,
    String.raw`\b(?:a )?${NUMBER_WORD}(?:,?[ -](?:and |point )?${NUMBER_WORD}){1,24}`,
  ].join('|'),
  'gi',
);

function canonical(written: string, point: string): string {
  const [whole = '', fraction = ''] = written.split(point).map((part) => part.replace(/\D/g, ''));
  return `${whole.replace(/^0+(?=\d)/, '')}.${fraction}`.replace(/\.?0*$/, '');
}

/** Every reading of every number in a folded text. */
export function* numbersWrittenIn(text: string): Generator<WrittenNumber> {
  for (const { pattern, point } of NOTATIONS) {
    for (const { 0: written, index: start } of text.matchAll(pattern))
      yield { value: canonical(written, point), start, end: start + written.length };
  }
  for (const { 0: written, index: start } of text.matchAll(IN_WORDS)) {
    if (written.length === 1) continue;
    for (const value of numbersIn(written)) yield { value, start, end: start + written.length };
  }
}
