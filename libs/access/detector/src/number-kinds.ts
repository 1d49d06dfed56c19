import { getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/min';
import validator from 'validator';
import type { PatternType } from './spans.js';
import { isCreditCode } from './codes.js';
import { announcedBy, isAlphanumericAt } from './scan.js';

/** Consecutive groups of digits that might be one number. */
interface Candidate {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly digits: string;
  /** The lengths of its groups, such as `3-4-4`. */
  readonly shape: string;
  /** No other digits stand before it. */
  readonly isFirst: boolean;
  /** No other digits stand beside it. */
  readonly isWhole: boolean;
  /** It is written as people write one long number, and not as they write a row of small ones. */
  readonly isTidy: boolean;
  /** The text has no words, as in a table's cell. */
  readonly isBare: boolean;
}

const CARD_NUMBERS = new RegExp(
  `^(?:${[
    /4(?:\d{12}|\d{15}|\d{18})/, // Visa
    /(?:5[1-5]|2[2-7])\d{14}/, // Mastercard, Mir
    /3[47]\d{13}/, // American Express
    /3[0689]\d{12}(?:\d\d)?/, // Diners Club
    /35\d{14,17}|2131\d{11}/, // JCB
    /1\d{14}/, // UATP
    /(?:5[06-8]|6\d)\d{14,17}/, // Maestro, Discover, UnionPay, RuPay
    /(?:50(?:18|20|38)|5893|6304|6759|676[1-3])\d{9,11}/, // Maestro's short numbers
    /(?:8[12]|9\d)\d{14}(?:\d{3})?/, // UnionPay, RuPay and national schemes
  ]
    .map(({ source }) => source)
    .join('|')})$`,
);
/** Some Chinese banks have issued cards whose last digit is not a Luhn digit. */
const CHINESE_BANK_CARD = /^(?:62[12358]\d|9558|9559)\d{12}(?:\d{3})?$/;
const CARD_SHAPE = /^(?:\d+|(?:4-){2,4}\d|4-6-[45]|6-1\d|8-8|(?:1-)+1)$/;

function isCard({ digits, shape, isWhole }: Candidate): boolean {
  if (!CARD_NUMBERS.test(digits) || (!isWhole && !CARD_SHAPE.test(shape))) return false;
  return validator.isLuhnNumber(digits) || CHINESE_BANK_CARD.test(digits);
}

const RESIDENT_ID = /^[1-8]\d{5}(?:(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]|\d\d[01]\d[0-3]\d{4})$/;

export function isResidentId(digits: string): boolean {
  return RESIDENT_ID.test(digits) && validator.isIdentityCard(digits, 'zh-CN');
}

/** The lengths that a national number can have, by calling code. */
const NATIONAL_LENGTHS = new Map<string, Set<number>>();
const metadata = new Metadata();
for (const country of getCountries()) {
  metadata.selectNumberingPlan(country);
  const code = getCountryCallingCode(country);
  const lengths = metadata.numberingPlan?.possibleLengths() ?? [];
  NATIONAL_LENGTHS.set(code, new Set([...(NATIONAL_LENGTHS.get(code) ?? []), ...lengths]));
}

const MIN_INTERNATIONAL_DIGITS = 8;

/** Checks only the length, because a number from a newly opened range is as private as any. */
export function isInternational(digits: string): boolean {
  return (
    digits.length >= MIN_INTERNATIONAL_DIGITS &&
    [1, 2, 3].some((size) => {
      const trunk = digits[size] === '0' ? 1 : 0;
      const lengths = NATIONAL_LENGTHS.get(digits.slice(0, size));
      return lengths !== undefined && (lengths.has(digits.length - size) || lengths.has(digits.length - size - trunk));
    })
  );
}

const CHINESE_PHONE = /^(?:(?:0086|86|0)?1[3-9]\d{9}|0(?:10|2\d)[1-9]\d{7}|0[3-9]\d\d[1-9]\d{6,7})$/;
export const PHONE_NAMES = String.raw`phone|\b(?:tel|mobile|cell|fax|call|dial|text|reach|contact|whatsapp|my number)|电话|電話|手机|手機|座机|致电|拨打|传真|热线|联系方式`;
const isCalledPhone = announcedBy(PHONE_NAMES);

function isPhone({ text, start, end, digits, shape, isFirst, isWhole, isTidy }: Candidate): boolean {
  if (CHINESE_PHONE.test(digits) && (isTidy || /^(?:2-11|2-3-4-4)$/.test(shape))) return true;
  if (/^(?:1-)?3-3-4$/.test(shape) && /^1?[2-9]\d{9}$/.test(digits))
    return isFirst || /[-.)]/.test(text.slice(start, end));
  if (!isWhole) return /^0[1-9]/.test(digits) && /^(?:3-4-4|4-3-4)$/.test(shape);
  if (digits.startsWith('00') && shape.includes('-') && isInternational(digits.slice(2))) return true;
  // Most countries put a zero before the area code. The shapes leave out dates.
  if (/^0[1-9]\d{8,10}$/.test(digits) && /^(?:[2-5]-[34]-[34]|[3-5]-[6-8]|2-2-2-2-2|3-3-2-2)$/.test(shape)) return true;
  const isDate = /^(?:4-[12]-[12]|[12]-[12]-4)/.test(shape) && !/^2-\d-4$/.test(shape);
  return !isDate && /^(?:1?[2-9]\d{9}|[2-9]\d{6,10}|0\d{8,10})$/.test(digits) && isCalledPhone(text, start);
}

export const SSN_NAMES = String.raw`(?<![a-z])ssn|\bss#|social[ _]security|社会安全|社保`;
const isCalledSsn = announcedBy(SSN_NAMES);
/** Social security numbers that are never issued. The last was printed on a sample card, and withdrawn. */
const NEVER_ISSUED = /^(?:000|666|9|\d{3}00|\d{5}0000|(\d)\1{8}|078051120)/;

export const isIssuedSsn = (digits: string): boolean => !NEVER_ISSUED.test(digits);

/** Whether a dash ties the number to a longer code, as in a part's number. */
const isInLongerCode = (text: string, start: number, end: number): boolean =>
  (text[start - 1] === '-' && isAlphanumericAt(text, start - 2)) ||
  (text[end] === '-' && isAlphanumericAt(text, end + 1));

function isSsn({ text, start, end, digits, shape, isWhole, isBare }: Candidate): boolean {
  if (!isIssuedSsn(digits)) return false;
  if (isInLongerCode(text, start, end)) return isCalledSsn(text, start);
  if (shape === '3-2-4') return text[start + 3] === text[end - 5] && (isWhole || text[start + 3] !== ' ');
  // Nine digits in a sentence are more often an order number or a postal code.
  return (isBare && digits !== '123456789' && /^(?:9|3-6|5-4)$/.test(shape)) || isCalledSsn(text, start);
}

export function kindOfNumber(candidate: Candidate): PatternType | undefined {
  const { digits, shape, isTidy, isWhole } = candidate;
  if (digits.length >= 13 && isTidy) {
    const isOldId = digits.length === 15;
    if ((isOldId ? (isWhole && shape !== '4-6-5') || shape === '15' : digits.length === 18) && isResidentId(digits))
      return 'CN_ID';
    if (isCard(candidate)) return 'CARD';
    if (digits.length === 18 && (isWhole || shape === '18') && isCreditCode(digits)) return 'USCC';
  }
  if (digits.length === 9 && isSsn(candidate)) return 'SSN';
  return digits.length <= 15 && isPhone(candidate) ? 'PHONE' : undefined;
}
