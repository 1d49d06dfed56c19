import { CENT, ONE } from './decimal.js';
import type { Denomination, Unit } from './denomination.js';
import { pairs, words } from './token.js';

const DOLLARS = words('USD CAD AUD NZD HKD SGD TWD');

export const UNITS = new Map<string, Unit>();

function define(line: string, currency: string | null, candidates: string[], traits: Partial<Unit> = {}): void {
  Object.freeze(candidates);
  for (const word of words(line)) {
    const style = /[$€£¥₹₩₽฿]$/.test(word) ? 'sign' : 'name';
    UNITS.set(word, { currency, candidates, size: ONE, style, generic: false, ...traits });
  }
}

const dollars = (countries: string): string => pairs(countries, 'dollar dollars', '_');
const signs = (prefixes: string): string => pairs(prefixes, '$ _$');

/** Currency, the words that may also come before a number, and the other words and signs. */
const NAMED: readonly (readonly [string, string, string])[] = [
  ['CNY', 'rmb 人民币', 'yuan yuans renminbi kuai chinese_yuan renminbi_yuan cn¥'],
  [
    'USD',
    '美元 美金 美圆 美刀',
    `${dollars('us u.s u.s. u_._s_. american united_states')} ${signs('us u.s u.s. u_._s_.')}`,
  ],
  ['EUR', '欧元 欧圆', '€ euro euros €ur €uro €uros €urs eurs 欧'],
  [
    'GBP',
    '英镑',
    `quid sterling 镑 ${pairs('pound pounds', 'sterling', '_')} ${pairs('british uk', 'pound pounds £', '_')} gb£`,
  ],
  ['JPY', '日元 日圆 日币', 'yen yens japanese_yen jp¥ 円'],
  ['HKD', '港币 港元 港圆 港纸', `${dollars('hk hong_kong')} ${signs('hk')}`],
  ['TWD', 'ntd 台币 新台币', `${dollars('taiwan new_taiwan taiwanese nt')} ${signs('nt')}`],
  ['CAD', '加元 加币 加拿大元', `canadian ${dollars('canadian canada')} ${signs('c ca can')}`],
  ['AUD', '澳元 澳币 澳大利亚元', `australian ${dollars('australian aussie')} a$ ${signs('au')}`],
  ['NZD', '纽币 新西兰元', `${dollars('new_zealand nz')} ${signs('nz')}`],
  ['SGD', '新币 新加坡元 新加坡币', `${dollars('singapore')} s$ sg$`],
  ['CHF', '瑞士法郎 瑞郎 sfr', 'swiss_franc swiss_francs'],
  ['INR', 'rs rs. rs_. 卢比 印度卢比', '₹ rupee rupees indian_rupee indian_rupees'],
  ['KRW', '韩元 韩币 韩圆', '₩ won korean_won south_korean_won'],
  ['MOP', '澳门元 澳门币 葡币', 'pataca patacas mop$'],
  ['THB', '泰铢', '฿ baht thai_baht'],
  ['RUB', '卢布', '₽ ruble rubles rouble roubles'],
  ['MYR', '马币 令吉 林吉特', 'ringgit'],
  ['VND', '越南盾', 'vietnamese_dong'],
  ['IDR', '印尼盾', 'rupiah'],
  ['BRL', '雷亚尔', 'r$ reais'],
  ['MXN', '墨西哥比索', 'mx$ mexican_peso mexican_pesos'],
  ['ZAR', '兰特', 'rand'],
  ['PLN', '兹罗提', 'zloty zlotys'],
  ['AED', '迪拉姆', 'dirham dirhams'],
  ['SEK', '瑞典克朗', 'swedish_krona swedish_kronor'],
  ['NOK', '挪威克朗', 'norwegian_krone norwegian_kroner'],
  ['DKK', '丹麦克朗', 'danish_krone danish_kroner'],
];

for (const [currency, codes, names] of NAMED) {
  // These two codes are everyday English words.
  const iso = currency === 'MOP' || currency === 'RUB' ? '' : currency.toLowerCase();
  define(`${iso} ${codes}`, currency, [currency], { style: 'code' });
  define(names, currency, [currency]);
}

define('元 圆 块 元钱 块钱 块儿 块儿钱', 'CNY', ['CNY'], { generic: true });
define('角 毛 角钱 毛钱 mao jiao', 'CNY', ['CNY'], { generic: true, size: ONE / 10n });
define('分 分钱 fen', 'CNY', ['CNY'], { generic: true, size: CENT });
define('蚊 文', null, ['HKD', 'MOP', 'CNY'], { generic: true });
define('毫 毫子', null, ['HKD', 'MOP', 'CNY'], { generic: true, size: ONE / 10n });
define('仙', null, ['HKD', 'MOP'], { generic: true, size: CENT });
define('¥', 'CNY', ['CNY', 'JPY']);
define('$ dollar dollars buck bucks 刀', null, DOLLARS);
define('£ pound pounds', null, ['GBP']);
define('cent cents ¢ c', null, [...DOLLARS, 'EUR'], { size: CENT });
define('penny pennies', null, [...DOLLARS, 'GBP'], { size: CENT });
define('nickel nickels', null, ['USD', 'CAD'], { size: 5n * CENT });
define('dime dimes', null, ['USD', 'CAD'], { size: 10n * CENT });
define('pence p', null, ['GBP'], { size: CENT });
define('美分 us_cent us_cents', 'USD', ['USD'], { size: CENT });
define('欧分 euro_cent euro_cents', 'EUR', ['EUR'], { size: CENT });
define('便士', 'GBP', ['GBP'], { size: CENT });
define('paisa paise', 'INR', ['INR'], { size: CENT });
define('grand', null, [...DOLLARS, 'GBP', 'EUR'], { size: 1000n * ONE });
define('franc francs 法郎', null, ['CHF', 'XAF', 'XOF']);
define('peso pesos 比索', null, words('MXN PHP ARS CLP COP'));
define('krona kronor krone kroner 克朗', null, words('SEK NOK DKK ISK'));
define('lira 里拉', null, ['TRY']);
for (const code of words('USD EUR GBP')) {
  define(`k${code.toLowerCase()}`, code, [code], { size: 1000n * ONE });
  define(`m${code.toLowerCase()}`, code, [code], { size: 1_000_000n * ONE });
}

/** What two wordings of one currency ("$", "USD") mean together. Undefined when they are different currencies. */
export function narrow<T extends Denomination>(a: T, b: T): T | undefined {
  if (a.candidates === b.candidates) return a;
  const [fewer, more] = a.candidates.length <= b.candidates.length ? [a, b] : [b, a];
  if (!fewer.candidates.every((code) => more.candidates.includes(code))) return undefined;
  return fewer.currency === null && fewer.candidates.length === more.candidates.length ? more : fewer;
}
