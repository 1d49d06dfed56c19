import { fromDigits, MAX_WHOLE_DIGITS, ONE, PLACES } from './decimal.js';
import { codeAt, readDigits, type Figure } from './digits.js';
import { lookUp } from './lexicon.js';
import { isDigit } from './normalise.js';

function table(groups: Readonly<Record<string, number>>): Map<number, number> {
  const entries = Object.entries(groups);
  return new Map(
    entries.flatMap(([chars, value]) => Array.from(chars, (char) => [char.charCodeAt(0), value] as const)),
  );
}

const DIGITS = table({ 零〇: 0, 一壹: 1, 二两贰: 2, 三叁: 3, 四肆: 4, 五伍: 5, 六陆: 6, 七柒: 7, 八捌: 8, 九玖: 9 });
const SCALES = table({ 十拾: 10, 百佰: 100, 千仟: 1000, 万: 10_000, 亿: 100_000_000 });
const TWENTY = '廿'.charCodeAt(0);

/** The longest numeral has 16 digits and their scales; a run is cut here, and is then unsure. */
const MAX_PARTS = 40;

/** A digit (or figure) with `scale` 0, or a scale. */
interface Part {
  readonly value: bigint;
  readonly scale: bigint;
}

export function isChineseNumeral(code: number): boolean {
  return code > 0x3000 && (DIGITS.has(code) || SCALES.has(code) || code === TWENTY);
}

export function isChineseScale(code: number): boolean {
  return code > 0x3000 && SCALES.has(code);
}

/** In 两块五一个 and 一百五一起付, the last 一 begins the next word. */
function beginsNextWord(text: string, index: number, last: Part): boolean {
  const word = lookUp(text, index);
  if (word && word.text.length > 1 && word.text.startsWith('一') && !word.text.startsWith('一块')) return true;
  const isMeasured = text[index] === '一' && lookUp(text, index + 1)?.meaning.kind === 'measure';
  return isMeasured && (last.scale === 0n ? last.value !== 0n : last.scale > 10n);
}

/** The digits after 点, unless they are minutes (八点三十). */
function readFraction(text: string, point: number): string {
  let digits = '';
  for (let i = point + 1; digits.length < PLACES; i++) {
    const digit = DIGITS.get(codeAt(text, i));
    if (digit === undefined) return (SCALES.get(codeAt(text, i)) ?? 10_000) < 10_000 || text[i] === '刻' ? '' : digits;
    if (digits !== '' && beginsNextWord(text, i, { value: ONE, scale: 0n })) break;
    digits += String(digit);
  }
  return digits;
}

/** Adds up digits and scales. Unsure when they are out of order or name a range (两三百). */
function evaluate(parts: readonly Part[]): { value: bigint; unsure: boolean } {
  let [closed, section, digit] = [0n, 0n, 0n];
  let [lastScale, lastSmall, lastLarge] = [0n, 10_000n, 0n];
  let [hasDigit, afterZero, unsure] = [false, false, false];
  const trailing = (): bigint => {
    // 两百五 leaves out its last scale; 两百零五 does not.
    const dropsScale = hasDigit && !afterZero && lastScale > 10n;
    if (dropsScale && digit < 10n * ONE) return (digit * lastScale) / 10n;
    if (lastScale > 0n && (digit >= lastScale * ONE || (dropsScale && digit * 10n < lastScale * ONE))) unsure = true;
    return digit;
  };
  for (const { value, scale } of parts) {
    if (scale === 0n) {
      unsure ||= hasDigit;
      afterZero ||= value === 0n;
      hasDigit = value !== 0n;
      digit = value;
      continue;
    }
    if (scale < 10_000n) {
      unsure ||= scale >= lastSmall || (!hasDigit && scale > 10n);
      section += (hasDigit ? digit : ONE) * scale;
      lastSmall = scale;
    } else {
      section += lastScale < 10_000n ? trailing() : digit;
      unsure ||= scale === lastLarge || (section === 0n && (closed === 0n || scale < lastLarge));
      closed = scale > lastLarge ? (closed + section) * scale : closed + section * scale;
      [section, lastSmall, lastLarge] = [0n, 10_000n, scale];
    }
    [digit, hasDigit, afterZero, lastScale] = [0n, false, false, scale];
  }
  const value = closed + section + trailing();
  return { value, unsure };
}

/** 一九九 is read digit by digit. Two digits (两三, 七八) are a range, unless a discount follows (八五折). */
function digitByDigit(parts: readonly Part[], next: string | undefined): { value: bigint; unsure: boolean } {
  const digits = parts
    .slice(0, MAX_WHOLE_DIGITS)
    .map(({ value }) => value / ONE)
    .join('');
  const isRange = parts.length === 2 && next !== '折' && !digits.startsWith('0');
  return {
    value: fromDigits(digits),
    unsure: isRange || parts.length > MAX_WHOLE_DIGITS || ('123456789'.includes(digits) && next !== '折'),
  };
}

/** Where the lower of two rising digits stands, as in 二三十 and 十七八, or -1. */
function rangeStart(parts: readonly Part[]): number {
  if (parts.length > 2 && parts.every(({ scale }) => scale === 0n)) return -1;
  return parts.findIndex(({ value }, i) => {
    const step = (parts[i + 1]?.value ?? 0n) - value;
    return value > 0n && (step === ONE || step === 2n * ONE);
  });
}

/** Reads everyday and financial numerals, also mixed with digits (1万2, 36.57亿). */
export function readChineseNumber(text: string, start: number): Figure {
  const parts: Part[] = [];
  let end = start;
  let unsure = false;
  while (parts.length < MAX_PARTS) {
    const code = codeAt(text, end);
    const last = parts.at(-1);
    if (isDigit(code) && (!last || last.scale > 0n || last.value === 0n)) {
      const figure = readDigits(text, end);
      if (figure.value === undefined) return figure;
      parts.push({ value: figure.value, scale: 0n });
      unsure ||= figure.unsure && !SCALES.has(codeAt(text, figure.end));
      end = figure.end;
      continue;
    }
    const [digit, scale] = [DIGITS.get(code), SCALES.get(code)];
    if (code === TWENTY) parts.push({ value: 2n * ONE, scale: 0n }, { value: 0n, scale: 10n });
    else if (scale !== undefined && !(last && text.startsWith('千克', end)))
      parts.push({ value: 0n, scale: BigInt(scale) });
    else if (digit === undefined || (last && (isDigit(text.charCodeAt(end - 1)) || beginsNextWord(text, end, last))))
      break;
    else parts.push({ value: BigInt(digit) * ONE, scale: 0n });
    end++;
  }
  const lower = text[end] === '折' ? -1 : rangeStart(parts);
  if (lower >= 0) return { end, value: evaluate(parts.toSpliced(lower, 1)).value, unsure: true, topOfRange: true };
  const spelledOut = parts.length > 1 && parts.every(({ scale }) => scale === 0n);
  const whole = spelledOut ? digitByDigit(parts, text[end]) : evaluate(parts);
  unsure ||= whole.unsure || parts.length >= MAX_PARTS;
  // The 万 of 10多万 has no figure of its own.
  if (unsure && whole.value === 0n) return { end, value: undefined, unsure };
  const fraction = text[end] === '点' ? readFraction(text, end) : '';
  if (fraction === '') return { end, value: whole.value, unsure };
  end += 1 + fraction.length;
  const scale = SCALES.get(codeAt(text, end));
  const value = (whole.value + fromDigits('0', fraction)) * BigInt(scale ?? 1);
  return { end: scale === undefined ? end : end + 1, value, unsure };
}
