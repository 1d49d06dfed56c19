import { countrySpecs, isValidIBAN } from 'ibantools';
import { announcedBy, isAlphanumericAt, matching, type Scanner } from './scan.js';

const IBAN_START = /(?<![A-Za-z\d])[A-Za-z] ?[A-Za-z] ?\d ?\d/g;
const MAX_GAP = 2;

/** Its country says how long an IBAN is, so the word after it is never taken for its last group. */
export const scanIbans: Scanner = (text, claim) => {
  for (const { 0: head, index: start } of text.matchAll(IBAN_START)) {
    let iban = head.replaceAll(' ', '');
    const length = countrySpecs[iban.slice(0, 2).toUpperCase()]?.chars ?? 0;
    let end = start + head.length;
    for (let gap = 0; iban.length < length && gap <= MAX_GAP; end++) {
      if (isAlphanumericAt(text, end)) {
        iban += text.charAt(end);
        gap = 0;
      } else gap += /[\s-]/.test(text.charAt(end)) ? 1 : Infinity;
    }
    if (iban.length !== length || isAlphanumericAt(text, end)) continue;
    const isOneCase = !/[a-z]/.test(iban) || !/[A-Z]/.test(iban.slice(1));
    if (isOneCase && isValidIBAN(iban.toUpperCase())) claim('IBAN', start, end);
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

/** One of digits alone is left to the numbers, where a resident id comes first. */
export const scanCreditCodes: Scanner = matching(
  'USCC',
  /(?<![A-Z\d])[1-9ANY] ?[1-9](?:[ -]?\d){6}(?=[\d -]{0,19}[A-Z])(?:[ -]?[A-Z\d]){10}(?![A-Z\d])/gi,
  (value) => /[A-Z]/i.test(value) && isCreditCode(value.replace(/[ -]/g, '').toUpperCase()),
);

export const PASSPORT_SCANNERS: readonly Scanner[] = [
  matching(
    'PASSPORT',
    /(?:passport|护照|護照)(?:[\s:=#"'.,()_-]|[号號][码碼]?|是|为|number|no|is){0,12}([A-Z]{0,2}(?: ?\d){6,9}|[A-Z\d]{8,9})(?![A-Z\d])/gi,
    (value) => /\d.*\d/.test(value),
  ),
  // A Chinese passport's number is known by its shape alone.
  matching('PASSPORT', /(?<![\w-])(?:[EG]\d{8}|E[A-HJ-NP-Z]\d{7})(?![A-Za-z\d])/g),
];

const isVehicle = announcedBy('车牌|牌照|车辆|号牌|车|plate');
/** These provinces' names are also everyday words: 新MACBOOK, 云SERVER. */
const EVERYDAY = /^[新云黑青]/;

export const scanPlates: Scanner = matching(
  'PLATE',
  /[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼] ?[A-Za-z][ ·•.-]?(?:[A-Za-z\d]{4}[挂学警港澳领]|[A-Z\d]{5,6}(?![A-Z\d])|[a-z\d]{5,6}(?![A-Za-z\d]))/g,
  (value, text, start) =>
    (!EVERYDAY.test(value) && !/[a-z]/.test(value)) || /^. ?[A-Z]\W?[A-Z]?\d{3}/.test(value) || isVehicle(text, start),
);
