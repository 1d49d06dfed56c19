import { countrySpecs, isValidIBAN } from 'ibantools';
import { announcedBy, matching, type Scanner } from './scan.js';

const IBAN_START = /(?<![A-Za-z\d])[A-Za-z] ?[A-Za-z] ?\d ?\d/g;
const IBAN_HEAD_LENGTH = 4;
/** Its country says how long an IBAN is, so the word after it is never taken for its last group. */
const IBAN_RESTS = new Map(
  Object.entries(countrySpecs).map(([country, { chars }]) => [
    country,
    chars
      ? new RegExp(String.raw`(?:[\s-]{0,2}[A-Za-z\d]){${chars - IBAN_HEAD_LENGTH}}(?![A-Za-z\d])`, 'y')
      : undefined,
  ]),
);

export const scanIbans: Scanner = (text, claim) => {
  IBAN_START.lastIndex = 0;
  for (let head = IBAN_START.exec(text); head; head = IBAN_START.exec(text)) {
    const { 0: first, index: start } = head;
    const rest = IBAN_RESTS.get((first.charAt(0) + first.charAt(first[1] === ' ' ? 2 : 1)).toUpperCase());
    if (!rest) continue;
    rest.lastIndex = IBAN_START.lastIndex;
    if (!rest.test(text)) continue;
    const iban = text.slice(start, rest.lastIndex).replace(/[\s-]/g, '');
    const isOneCase = !/[a-z]/.test(iban) || !/[A-Z]/.test(iban.slice(1));
    if (isOneCase && isValidIBAN(iban.toUpperCase())) claim('IBAN', start, rest.lastIndex);
  }
};

const CREDIT_CODE_ALPHABET = '0123456789ABCDEFGHJKLMNPQRTUWXY';

/** GB 32100-2015: the weights are the powers of three, modulo 31. */
export function isCreditCode(code: string): boolean {
  if (!/^(?:[1-8][1-59]|9[1-3]|[ANY][1-39])[1-9]\d{5}[\dA-HJ-NP-RTUWXY]{10}$/.test(code)) return false;
  let sum = 0;
  for (let at = 0, weight = 1; at < 17; at++, weight = (weight * 3) % 31)
    sum += CREDIT_CODE_ALPHABET.indexOf(code.charAt(at)) * weight;
  return (sum + CREDIT_CODE_ALPHABET.indexOf(code.charAt(17))) % 31 === 0;
}

/** A credit code of digits alone is left to the number scanner, which tries it as a resident id first. */
export const scanCreditCodes: Scanner = matching(
  'USCC',
  /(?<![A-Z\d])(?:[1-8] ?[1-59]|9 ?[1-3]|[ANY] ?[1-39])(?:[ -]?\d){6}(?![\d -]{20})(?=[\d -]*[A-Z])(?:[ -]?[A-Z\d]){10}(?![A-Z\d])/gi,
  (value) => /[A-Z]/i.test(value) && isCreditCode(value.replace(/[ -]/g, '').toUpperCase()),
);

const isVehicle = announcedBy('车牌|牌照|车辆|号牌|车|plate');
/** These provinces' names are also everyday words: 新MACBOOK, 云SERVER. */
const EVERYDAY = /^[新云黑青]/;

export const scanPlates: Scanner = matching(
  'PLATE',
  /[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼] ?[A-Za-z][ ·•.-]?(?:[A-Za-z\d]{4}[挂学警港澳领]|[A-Z\d]{5,6}(?![A-Z\d])|[a-z\d]{5,6}(?![A-Za-z\d]))/g,
  (value, text, start) =>
    (!EVERYDAY.test(value) && !/[a-z]/.test(value)) || /^. ?[A-Z]\W?[A-Z]?\d{3}/.test(value) || isVehicle(text, start),
);
