import { markupAt, unitOf } from './markup.js';
import type { Range } from './spans.js';

const DROPPED = 0xffff;
const ASCII_END = 0x80;
const FIRST_ASTRAL = 0x1_0000;
/** Past these planes there are only ideographs, private use, and the invisible tags and selectors. */
const TABLE_SIZE = 0x2_0000;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Mn}\p{Me}]/u;
const DIGIT = /\p{Nd}/u;

/** Each character's folded form, filled in when it is first met. Zero means that it is not yet known. */
const folded = new Uint32Array(TABLE_SIZE);

/** Every script's digits are coded in a row, from zero to nine. */
function digitValue(point: number): number {
  let first = point;
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return (point - first) % 10;
}

function plainFormOf(point: number): number {
  const character = String.fromCodePoint(point);
  if (INVISIBLE.test(character)) return DROPPED;
  if (DIGIT.test(character)) return 0x30 + digitValue(point);
  if (/[\p{Pd}\u2212]/u.test(character)) return 0x2d;
  const [plain = character, ...rest] = character.normalize('NFKC');
  return rest.length === 0 && plain.length === 1 ? plain.charCodeAt(0) : point;
}

function foldPoint(point: number): number {
  if (point < TABLE_SIZE) return (folded[point] ||= plainFormOf(point));
  return point >> 12 === 0xe0 ? DROPPED : point;
}

/** Text with full-width and styled characters made plain and invisible ones dropped, and its offsets in the original. */
export class Folded {
  readonly text: string;
  /** Where each unit of `text` came from. Absent when nothing moved. */
  private readonly origins: Uint32Array | undefined;

  constructor(
    private readonly original: string,
    private readonly readsMarkup = false,
  ) {
    this.text = original;
    if (!readsMarkup && !/[\u0080-\uffff]/.test(original)) return;
    const bytes = Buffer.allocUnsafe(original.length * 2);
    const origins = new Uint32Array(original.length);
    let length = 0;
    const put = (unit: number, origin: number): void => {
      bytes[length * 2] = unit;
      bytes[length * 2 + 1] = unit >> 8;
      origins[length++] = origin;
    };
    for (let at = 0; at < original.length; at++) {
      const markup = readsMarkup ? markupAt(original, at) : undefined;
      const point = markup ? unitOf(markup) : (original.codePointAt(at) ?? 0);
      const plain = point < ASCII_END ? point : foldPoint(point);
      if (plain >= FIRST_ASTRAL) {
        put(original.charCodeAt(at), at);
        put(original.charCodeAt(at + 1), at + 1);
      } else if (plain !== DROPPED) put(plain, at);
      if (markup) at += markup.length - 1;
      else if (point >= FIRST_ASTRAL) at++;
    }
    this.text = bytes.toString('utf16le', 0, length * 2);
    this.origins = origins;
  }

  inOriginal({ start, end }: Range): Range {
    if (!this.origins) return { start, end };
    const last = this.origins[end - 1] ?? 0;
    const markup = this.readsMarkup ? markupAt(this.original, last) : undefined;
    const width = markup?.length ?? ((this.original.codePointAt(last) ?? 0) >= FIRST_ASTRAL ? 2 : 1);
    return { start: this.origins[start] ?? 0, end: last + width };
  }
}
