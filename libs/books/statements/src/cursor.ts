import { isCurrency, MAX_AMOUNT_MINOR, minorDigits } from '#core/money';
import type { Refusal } from '#core/refusal';
import { type Amount, AmountNotation, isUnitOf, showScaled, stepOf } from './amounts.js';
import type { Header } from './header.js';
import { STATEMENT_LIMITS } from './limits.js';
import type { ReadingOptions } from './options.js';
import type { CsvRecord } from './records.js';
import { BadValue, quoted, refuseLine, type Warn } from './refusals.js';
import { TimeNotation } from './times.js';

export interface Currency {
  readonly code: string;
  readonly digits: number;
  readonly known: boolean;
}

export const CNY: Currency = { code: 'CNY', digits: 2, known: true };
const UNKNOWN_CURRENCY_DIGITS = 2;

const SPREADSHEET_ERROR = /^#(#+|N\/A|[A-Z/0]+[!?])$/;
const TURNED_INTO_NUMBER = /^(\d([.,]\d+E\+?|E\+)\d+|\d+\.0+|\d{1,3}(,\d{3})+)$/i;
// A spreadsheet keeps fifteen digits of a number. A few zeros after them may be chance; many are not.
const ROUNDED_NUMBER = /^\d{15}0{7,}$/;
const PERHAPS_ROUNDED = /^\d{15}0{3,}$/;
const TEXT_FORMULA = /^="(.*)"$/s;

/** A cell without its padding, or the backtick or formula that keeps a spreadsheet from taking it for a number. */
export function clean(cell: string): string {
  const text = cell.trim();
  if (text.startsWith('`')) return text.slice(1).trimStart();
  return text.startsWith('=') ? text.replace(TEXT_FORMULA, '$1') : text;
}

interface Column {
  readonly name: string;
  readonly index: number;
  /** The current row's amount, once `readAmounts` has run. */
  amount?: Amount;
  sum: bigint;
}

/** The current row of a table, read by column. A value that it cannot read becomes a Refusal naming the place. */
export class Cursor<C extends string = string> {
  line = 0;
  cells: readonly string[] = [];
  readonly amounts: AmountNotation;
  readonly times: TimeNotation;
  private readonly columns = new Map<string, Column>();
  private readonly amountColumns: readonly Column[];
  private readonly currencies = new Map<string, Currency>();

  constructor(
    readonly header: Header,
    readonly options: ReadingOptions,
    readonly warn: Warn,
    timeZone: string,
  ) {
    for (const [key, index] of header.indexes) {
      this.columns.set(key, { name: header.names[index] ?? key, index, sum: 0n });
    }
    this.amountColumns = header.layout.amounts.flatMap((key) => this.columns.get(key) ?? []);
    this.amounts = new AmountNotation(options.decimalMark);
    this.times = new TimeNotation(timeZone, options.dateOrder, warn);
  }

  moveTo({ line, cells }: CsvRecord): void {
    this.line = line;
    this.cells = cells;
  }

  has(column: C): boolean {
    return this.columns.has(column);
  }

  /** The cell as it is in the file. */
  raw(column: C): string {
    const index = this.columns.get(column)?.index;
    return index === undefined ? '' : (this.cells[index] ?? '');
  }

  refuse(column: C, code: string, reason: string): Refusal {
    return this.refuseIn(this.columns.get(column), code, reason);
  }

  text(column: C): string | undefined {
    const raw = this.raw(column);
    if (raw === '') return undefined;
    if (raw.includes('\uFFFD') && this.options.encoding === undefined) {
      const reason = `is not ${this.header.encoding} text. Save the file as UTF-8, or name its --encoding.`;
      throw this.refuse(column, 'encoding_invalid', reason);
    }
    return clean(raw) || undefined;
  }

  description(column: C): string | undefined {
    return this.text(column)?.normalize('NFC').replaceAll('\u00A0', ' ').replaceAll('\0', '');
  }

  /** One of a fixed set of words, in lower case. */
  word(column: C): string {
    return (this.text(column) ?? this.missing(column)).normalize('NFKC').toLowerCase();
  }

  id(column: C): string | undefined {
    const text = this.text(column);
    if (text === undefined) return undefined;
    const isAscii = !/[^ -~]/.test(text);
    if (text.length > STATEMENT_LIMITS.idLength || (!isAscii && /\p{Cc}/u.test(text))) {
      const reason = `is not an id: one has at most ${STATEMENT_LIMITS.idLength} characters, all printable.`;
      throw this.refuse(column, 'id_invalid', reason);
    }
    // The raw cell is tested, since a spreadsheet that rounded the number has also dropped its backtick or tab.
    const perhapsRounded = text.endsWith('000') && PERHAPS_ROUNDED.test(this.raw(column));
    if (
      TURNED_INTO_NUMBER.test(text) ||
      SPREADSHEET_ERROR.test(text) ||
      (perhapsRounded && ROUNDED_NUMBER.test(text))
    ) {
      const reason = 'is what a spreadsheet left of an id. Use the original file, or open this column as text.';
      throw this.refuse(column, 'id_damaged', reason);
    }
    if (perhapsRounded) {
      this.warn('id_perhaps_rounded', `Line ${this.line}: a spreadsheet may have rounded the id ${text}.`);
    }
    const id = text.startsWith("'") ? text.slice(1) : text;
    return isAscii ? id : id.normalize('NFC');
  }

  missing(column: C): never {
    throw this.refuse(column, 'value_missing', 'is empty.');
  }

  currency(column: C): Currency {
    let currency = this.currencies.get(this.raw(column));
    if (currency) return currency;
    const code = this.word(column).toUpperCase();
    if (!/^[A-Z]{3}$/.test(code)) throw this.refuse(column, 'currency_invalid', 'is not a three-letter currency code.');
    const known = isCurrency(code);
    currency = { code, known, digits: known ? minorDigits(code) : UNKNOWN_CURRENCY_DIGITS };
    if (!known)
      this.warn('currency_unknown', `${currency.code} is not an ISO 4217 currency. It was read in hundredths.`);
    this.currencies.set(code.toLowerCase(), currency).set(code, currency).set(`\`${code}`, currency);
    return currency;
  }

  time(column: C): number {
    const text = this.text(column) ?? this.missing(column);
    try {
      return this.times.read(text);
    } catch (error) {
      throw this.placed(this.columns.get(column), error);
    }
  }

  readAmounts(): void {
    for (const column of this.amountColumns) {
      const text = clean(this.cells[column.index] ?? '');
      try {
        // Accounting formats show a dash for nothing.
        column.amount = text === '' || text === '-' ? undefined : this.amounts.read(text);
      } catch (error) {
        throw this.placed(column, error);
      }
    }
  }

  scaled(column: C): bigint | undefined {
    return this.columns.get(column)?.amount?.scaled;
  }

  /** Undefined for an empty cell. */
  minor(column: C, { code, digits }: Currency): number | undefined {
    const amount = this.columns.get(column)?.amount;
    if (amount === undefined) return undefined;
    if (amount.unit !== undefined && !isUnitOf(amount.unit, code)) {
      throw this.refuse(column, 'amount_invalid', `is not in the row's currency, ${code}.`);
    }
    return this.toMinor(column, amount.scaled, digits);
  }

  toMinor(column: C, scaled: bigint, digits: number): number {
    const step = stepOf(digits);
    if (scaled % step !== 0n) throw this.refuse(column, 'amount_invalid', `has more than ${digits} decimals.`);
    const minor = Number(scaled / step);
    if (Math.abs(minor) > MAX_AMOUNT_MINOR) throw this.refuse(column, 'amount_invalid', 'is too large an amount.');
    return minor;
  }

  requiredMinor(column: C, currency: Currency): number {
    return this.minor(column, currency) ?? this.missing(column);
  }

  addToSums(): void {
    for (const column of this.amountColumns) if (column.amount) column.sum += column.amount.scaled;
  }

  /** The column's sum over the rows so far. */
  sum(column: C): bigint {
    return this.columns.get(column)?.sum ?? 0n;
  }

  /** Checks that the current row's amounts are the sums of the rows above. False when it has no amounts. */
  checkAsTotals(): boolean {
    this.readAmounts();
    const wrong = this.amountColumns.find(({ amount, sum }) => amount && amount.scaled !== sum);
    if (wrong) throw this.refuseIn(wrong, 'totals_differ', `is not the sum of the rows, ${showScaled(wrong.sum)}.`);
    return this.amountColumns.some(({ amount }) => amount);
  }

  private placed(column: Column | undefined, error: unknown): unknown {
    return error instanceof BadValue ? this.refuseIn(column, error.code, error.message) : error;
  }

  private refuseIn(column: Column | undefined, code: string, reason: string): Refusal {
    const text = clean(this.cells[column?.index ?? -1] ?? '');
    return refuseLine(this.line, code, `${text === '' ? 'the cell' : quoted(text)} ${reason}`, column?.name);
  }
}
