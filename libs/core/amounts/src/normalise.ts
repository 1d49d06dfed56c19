import simplifications from 'opencc-js/dict/TSCharacters';

const SPACE = 0x20;
const INVISIBLE = 0xffff;

/** The character that each UTF-16 unit is read as. */
const FOLDED = Uint16Array.from({ length: 0x10000 }, (_, code) => {
  const narrow = code >= 0xff01 && code <= 0xff5e ? code - 0xfee0 : code;
  return narrow >= 0x41 && narrow <= 0x5a ? narrow + 0x20 : narrow;
});

function fold(from: string, to: string): void {
  for (let i = 0; i < from.length; i++) FOLDED[from.charCodeAt(i)] = to.charCodeAt(to.length === 1 ? 0 : i);
}

for (const [, traditional = '', simplified = ''] of simplifications.matchAll(/(?:^|\|)([一-鿿]) ([一-鿿])/g)) {
  fold(traditional, simplified);
}
// OpenCC keeps these regional forms in other tables, or folds them to a character that is rare in talk of money.
fold('帳帐著妳祢裡麵説綫衞', '账账着你你里面说线卫');
fold('￥￡￠￦‘’〜−–×✕﹩', "¥£¢₩''~--**$");
fold('\t\n\v\f\r\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000', ' ');
FOLDED.fill(SPACE, 0x2000, 0x200b);
for (const [from, to] of [
  [0xad, 0xad],
  [0x200b, 0x200f],
  [0x202a, 0x202e],
  [0x2060, 0x2069],
  [0xfe00, 0xfe0f],
  [0xfeff, 0xfeff],
] as const) {
  FOLDED.fill(INVISIBLE, from, to + 1);
}

const WIDE_COMMA = 0xff0c;

export function isHan(code: number): boolean {
  return (code >= 0x3400 && code <= 0x9fff) || code === 0x3007;
}

export function hasChinese(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (isHan(text.charCodeAt(i))) return true;
  return false;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** Latin letters, accented ones included. */
export function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0xc0 && code <= 0x24f);
}

/** 參 is the financial numeral three beside a scale, and otherwise a word (參加). */
const FINANCIAL_THREE = /参(?=[拾佰仟万亿圆元角])|(?<=[拾佰仟万零])参(?!加)/g;

/** Keeps the argument list of `fromCharCode` short. */
const CHUNK = 4096;

/** Lower case, half width and simplified, with single spaces and none beside a Chinese character. */
export function normalise(text: string): string {
  let result = '';
  let codes: number[] = [];
  let last = 0;
  let lastRaw = 0;
  let gap = false;
  for (let i = 0; i < text.length; i++) {
    const raw = text.charCodeAt(i);
    let code = FOLDED[raw] ?? raw;
    if (code === INVISIBLE) continue;
    if (code === SPACE) {
      gap = true;
      continue;
    }
    // After a half-width digit the wide comma usually ends a clause, so it must not pass for a thousands separator.
    if (raw === WIDE_COMMA && isDigit(lastRaw)) code = WIDE_COMMA;
    if (gap && last !== 0 && !isHan(last) && !isHan(code)) codes.push(SPACE);
    codes.push(code);
    gap = false;
    last = code;
    lastRaw = raw;
    if (codes.length >= CHUNK) {
      result += String.fromCharCode(...codes);
      codes = [];
    }
  }
  return (result + String.fromCharCode(...codes)).replace(FINANCIAL_THREE, '叁');
}
