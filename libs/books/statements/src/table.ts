import { clean, Cursor } from './cursor.js';
import type { Movement, RowReader } from './formats/layout.js';
import type { Header } from './header.js';
import { Identities } from './identity.js';
import type { ReadingOptions } from './options.js';
import type { CsvRecord } from './records.js';
import { BadValue, refuseLine, type Warnings } from './refusals.js';
import type { StatementRow, StatementSummary } from './statement.js';
import { Tally } from './tally.js';

// Besides empty cells, the rules and the "$" of a units row that people add.
const SAYS_NOTHING = /^[\s\p{P}\p{S}]*$/u;
const TOTALS_LABEL = /^(grand total|totals?|sum|summe|gesamt|合计|总计)[:：]?$/i;

const saysNothing = (cell: string): boolean => SAYS_NOTHING.test(cell);

/** Turns the records below a header into rows. It holds what all formats share; the layout knows the rest. */
export class Table {
  readonly tally = new Tally();
  private readonly cursor: Cursor;
  private readonly reader: RowReader;
  private readonly identities = new Identities();
  private readonly namedWidth: number;
  private firstRow: { line: number; width: number } | undefined;
  private totalsLine: number | undefined;
  private totalsChecked = false;

  constructor(
    private readonly header: Header,
    options: ReadingOptions,
    private readonly warnings: Warnings,
  ) {
    this.cursor = new Cursor(header, options, warnings.add);
    this.reader = header.layout.open(this.cursor);
    this.namedWidth = header.names.findLastIndex((name) => name !== '') + 1;
  }

  /** Undefined for a record that is no movement. A record refused as ambiguous leaves no trace, and may be retried. */
  read(record: CsvRecord): StatementRow | undefined {
    const { cursor, reader } = this;
    if (record.cells.every(saysNothing)) return undefined;
    this.moveTo(record);
    if (reader.takesAside?.()) return undefined;
    if (this.totalsLine !== undefined) {
      throw refuseLine(record.line, 'row_misplaced', `this row is below the totals on line ${this.totalsLine}.`);
    }
    if (this.isTotalsRow()) {
      this.totalsChecked = cursor.checkAsTotals();
      this.totalsLine = record.line;
      return undefined;
    }
    this.checkWidth();
    cursor.readAmounts();
    const row = this.toRow(reader.read());
    cursor.addToSums();
    this.tally.add(row);
    return row;
  }

  /** Learns what it can of the file's notation from a record that is read later. True once nothing is left to learn. */
  learnFrom(record: CsvRecord): boolean {
    const { cursor, header } = this;
    this.moveTo(record);
    const learn = (columns: readonly string[], notation: { read(text: string): unknown }): void => {
      for (const text of columns.map((column) => clean(cursor.raw(column))).filter(Boolean)) {
        try {
          notation.read(text);
        } catch (error) {
          // The value is refused when its own turn comes.
          if (!(error instanceof BadValue)) throw error;
        }
      }
    };
    if (cursor.cells.length < this.namedWidth) return false;
    if (!cursor.times.order.value) learn(header.layout.times, cursor.times);
    if (!cursor.amounts.mark.value) learn(header.layout.amounts, cursor.amounts);
    return Boolean(cursor.times.order.value && cursor.amounts.mark.value);
  }

  /** Where no value shows otherwise, a provider's file that still has its commas still has its decimal points. */
  finishLearning(): void {
    if (this.header.layout.format !== 'csv' && this.header.delimiter === ',') this.cursor.amounts.mark.value ??= '.';
  }

  finish(): StatementSummary {
    const checkedByFormat = this.reader.finish?.(this.tally.rowCount) ?? false;
    return {
      format: this.header.layout.format,
      timeZone: this.cursor.times.zone,
      period: this.cursor.times.period,
      paidOut: this.reader.paidOut?.(),
      ownTotalsChecked: checkedByFormat || this.totalsChecked,
      ...this.tally.result(),
      warnings: this.warnings.list(),
    };
  }

  private moveTo(record: CsvRecord): void {
    const overlong = record.cells.length > this.header.names.length;
    this.cursor.moveTo(overlong && this.reader.mend ? { ...record, cells: this.reader.mend(record.cells) } : record);
  }

  private isTotalsRow(): boolean {
    const { cursor } = this;
    if (this.header.layout.times.some((column) => /\d/.test(cursor.raw(column)))) return false;
    return cursor.cells.some((cell) => TOTALS_LABEL.test(clean(cell)));
  }

  /** One separator too many or too few moves every later value into another column. */
  private checkWidth(): void {
    const { cells, line } = this.cursor;
    const named = this.header.names.length;
    const fitsHeader =
      cells.length >= this.namedWidth && (cells.length <= named || cells.slice(named).every(saysNothing));
    this.firstRow ??= { line, width: cells.length };
    if (fitsHeader && cells.length === this.firstRow.width) return;
    const other = fitsHeader ? `line ${this.firstRow.line} has ${this.firstRow.width}` : `the header has ${named}`;
    const reason = `the row has ${cells.length} fields, but ${other}. Is it cut short, or is a separator unquoted?`;
    throw refuseLine(line, 'row_malformed', reason);
  }

  private toRow(movement: Movement): StatementRow {
    const { kind, currency, grossMinor, feeMinor, deductionMinor = 0 } = movement;
    return {
      identity: this.identities.next(`${movement.key}\n${grossMinor}\n${currency.code}`),
      line: this.cursor.line,
      kind,
      category: movement.category,
      amountMinor: Math.abs(grossMinor),
      currency: currency.code,
      unknownCurrency: currency.known ? undefined : true,
      // Adding zero turns -0 into 0.
      grossMinor: grossMinor + 0,
      feeMinor: feeMinor + 0,
      deductionMinor: deductionMinor + 0,
      netMinor: grossMinor - feeMinor - deductionMinor + 0,
      customerFacing: movement.customerFacing,
      occurredAt: movement.occurredAt,
      transactionRef: movement.transactionRef,
      paymentRef: movement.paymentRef,
      chargeRef: movement.chargeRef,
      refundRef: movement.refundRef,
      sourceRef: movement.sourceRef,
      payoutRef: movement.payoutRef,
      orderId: movement.orderId,
      refundId: movement.refundId,
      providerStatus: movement.providerStatus,
      description: movement.description,
    };
  }
}
