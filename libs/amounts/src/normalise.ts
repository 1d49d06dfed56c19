const TRADITIONAL =
  '兩貳參叁陸萬億圓塊錢幣歐鎊臺韓個張隻雙條盤臺鐘點號樓歲們這給幫請買賣訂轉賬帳費價總實應現還繳運稅過為別對錯說嗎幾約預於內沒設話單餘額優減滿後來會員續紅貴問與從盧聯間課節塊匯電車時闆';
const SIMPLIFIED =
  '两贰叁叁陆万亿圆块钱币欧镑台韩个张只双条盘台钟点号楼岁们这给帮请买卖订转账账费价总实应现还缴运税过为别对错说吗几约预于内没设话单余额优减满后来会员续红贵问与从卢联间课节块汇电车时板';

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

fold(TRADITIONAL, SIMPLIFIED);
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

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** Latin letters, accented ones included. */
export function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0xc0 && code <= 0x24f);
}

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
  return result + String.fromCharCode(...codes);
}
