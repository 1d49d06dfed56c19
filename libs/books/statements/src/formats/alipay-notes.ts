import { AmountNotation, stepOf } from '../amounts.js';
import { CNY, type Cursor } from '../cursor.js';
import { BadValue, quoted, refuseLine } from '../refusals.js';
import { checkCount, checkSum, totalsMissing } from './layout.js';

/** A note fills one cell, or a few where a comma split it. A row of either bill fills more. */
const MAX_NOTE_CELLS = 4;
const PERIOD = /起始日期:\[([^\]]{1,40})].{0,20}终止日期:\[([^\]]{1,40})]/;
const TOTAL = /^#\s*(\S{2}合计)\s*:\s*(?:(\d{1,9})笔[^\d-]{0,20}(-?[\d,]{1,20}(?:\.\d{1,5})?)元)?/;
const DISCOUNT_TOTAL = /商家优惠[^\d-]{0,9}(-?[\d,]{1,20}(?:\.\d{1,5})?)元/;

interface Total {
  count: number;
  scaled: bigint;
  discount?: bigint;
}

const magnitude = (scaled: bigint): bigint => (scaled < 0n ? -scaled : scaled);

function orRefuse<T>(line: number, note: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    throw refuseLine(line, 'note_invalid', `${quoted(note)} has a value that ${error.message}`);
  }
}

/** The "#" lines around an Alipay bill: its period above the rows, and its totals below them. */
export class AlipayNotes<Label extends string> {
  private readonly found: Map<string, Total>;
  private readonly stated = new Map<string, Total & { line: number }>();
  private hasNotes: boolean;

  constructor(
    private readonly cursor: Cursor,
    labels: readonly Label[],
  ) {
    this.found = new Map(labels.map((label) => [label, { count: 0, scaled: 0n }]));
    const { preamble } = cursor.header;
    this.hasNotes = preamble.some((note) => /#(支付宝|账号|起始日期|---)/.test(note));
    for (const [index, note] of preamble.entries()) {
      const [, from, to] = PERIOD.exec(note.normalize('NFKC')) ?? [];
      if (from === undefined || to === undefined) continue;
      const { times } = cursor;
      times.period = orRefuse(index + 1, note, () => ({ from: times.read(from), to: times.read(to) }));
    }
  }

  count(label: Label, minor: number, discountMinor?: number): void {
    const total = this.found.get(label);
    if (!total) return;
    total.count += 1;
    total.scaled += BigInt(minor) * stepOf(CNY.digits);
    if (discountMinor !== undefined)
      total.discount = (total.discount ?? 0n) + BigInt(discountMinor) * stepOf(CNY.digits);
  }

  consumeNonRow(): boolean {
    const { cells, line } = this.cursor;
    const isFilled = (cell: string): boolean => cell.trim() !== '';
    if (!cells.find(isFilled)?.trim().startsWith('#') || cells.filter(isFilled).length > MAX_NOTE_CELLS) return false;
    this.hasNotes = true;
    const note = cells.filter(isFilled).join(',').trim();
    const [, label = '', count, amount] = TOTAL.exec(note.normalize('NFKC')) ?? [];
    if (!this.found.has(label)) return true;
    if (amount === undefined || this.stated.has(label)) {
      throw refuseLine(line, 'note_invalid', `${quoted(note)} is not one count and amount for ${label}.`);
    }
    const read = (text: string): bigint => orRefuse(line, note, () => new AmountNotation('.').read(text).scaled);
    const discount = DISCOUNT_TOTAL.exec(note)?.[1];
    this.stated.set(label, {
      line,
      count: Number(count),
      scaled: read(amount),
      discount: discount === undefined ? undefined : read(discount),
    });
    return true;
  }

  finish(): boolean {
    // A download that broke off still has the notes above its header, so a file with none was trimmed on purpose.
    if (!this.hasNotes) {
      this.cursor.warn('totals_removed', 'The "#" lines of this bill are gone, so its totals could not be checked.');
      return false;
    }
    for (const [label, found] of this.found) {
      const stated = this.stated.get(label);
      if (!stated) throw totalsMissing(this.cursor, `#${label}`);
      checkCount(stated.line, label, stated.count, found.count);
      checkSum(stated.line, label, magnitude(stated.scaled), magnitude(found.scaled));
      if (stated.discount === undefined || found.discount === undefined) continue;
      checkSum(stated.line, `商家优惠 of ${label}`, magnitude(stated.discount), magnitude(found.discount));
    }
    return true;
  }
}
