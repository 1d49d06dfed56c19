import { REFERENCE_NAMES } from './references.js';
import { matching, type Scanner } from './scan.js';

export const PASSPORT_NAMES = 'passport|护照|護照';
const NUMBER = String.raw`[A-Z]{0,2}(?: ?\d){6,9}|[A-Z\d]{8,9}`;
const WHOLE_NUMBER = new RegExp(`^(?:${NUMBER})$`, 'i');

export const isPassportNumber = (value: string): boolean => WHOLE_NUMBER.test(value) && /\d.*\d/.test(value);

export const scanNamedPassports: Scanner = matching(
  'PASSPORT',
  new RegExp(
    String.raw`(?:${PASSPORT_NAMES})(?:[\s:=#"'.,()_|>-]|[编号號码碼是为]|number|no|i[sd]){0,12}(${NUMBER})(?![A-Z\d])`,
    'gi',
  ),
  isPassportNumber,
);

/** Later in a sentence about a passport, a number has to have a passport's usual length. */
export const scanMentionedPassports: Scanner = matching(
  'PASSPORT',
  new RegExp(
    String.raw`(?:${PASSPORT_NAMES})[^\n.。\d]{0,40}?(?:\bis |: ?|[是为])([A-Z]{1,2}\d{7,8}|\d{9}|[CFGHJK]\d[A-Z\d]{7})(?![A-Z\d])`,
    'gi',
  ),
  isPassportNumber,
);

const NEARBY = 32;
const TRAVEL = new RegExp(`${PASSPORT_NAMES}|visa|passenger|travell?er|guest|证件|签证|旅客|乘[客机]|出行人`, 'i');
const TRADE = new RegExp(
  `${REFERENCE_NAMES}|shipped|deliver|in stock|refund|warehouse|courier|purchase|到货|取件|发货|签收|库存|退[款货]`,
  'i',
);

/** A Chinese passport's number is known by its shape alone, unless the talk is of goods and not of travel. */
export const scanChinesePassports: Scanner = matching(
  'PASSPORT',
  /(?<![\w-])(?:[EG]\d{8}|E[A-HJ-NP-Z]\d{7})(?![A-Za-z\d])/g,
  (value, text, start) => {
    const around = text.slice(Math.max(0, start - NEARBY), start + value.length + NEARBY);
    return !TRADE.test(around) || TRAVEL.test(around);
  },
);
