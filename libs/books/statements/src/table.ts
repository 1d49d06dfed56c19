import { clean, Cursor } from './cursor.js';
import type { Layout, ParsedRow, RowReader } from './formats/layout.js';
import type { Header } from './header.js';
import { Identities } from './identity.js';
import type { ReadingOptions } from './options.js';
import type { CsvRecord } from './records.js';
import { BadValue, refuseLine, type Warnings } from './refusals.js';
import type { StatementRow, StatementSummary } from './statement.js';
import { RowTotals } from './row-totals.js';

// Matches an empty cell, and also the ruled lines and the "$" of a units row that people add.
const BLANK = /^[\s\p{P}\p{S}]*$/u;
const TOTALS_LABEL = /^(grand total|totals?|sum|summe|gesamt|合计|总计)[:：]?$/i;

const isBlank = (cell: string): boolean => BLANK.test(cell);

/** Turns the records below a header into rows. It holds what all formats share; the layout knows the rest. */
export class Table {
  readonly rowTotals = new RowTotals();
  private readonly cursor: Cursor;
  private readonly reader: RowReader;
  private readonly identities = new Identities();
  private readonly namedWidth: number;
  private firstRow: { line: number; width: number } | undefined;
  private totalsLine: number | undefined;
  private totalsChecked = false;

  constructor(
    private readonly header: Header<Layout>,
    options: ReadingOptions,
    private readonly warnings: Warnings,
  ) {
    this.cursor = new Cursor(header, options, warnings.add, header.layout.timeZone(header, options, warnings.add));
    this.reader = header.layout.open(this.cursor);
    this.namedWidth = header.names.findLastIndex((name) => name !== '') + 1;
  }

  /** Undefined for a record that is not a movement. A record refused as ambiguous changes nothing, for a retry. */
  read(record: CsvRecord): StatementRow | undefined {
    const { cursor, reader } = this;
    if (record.cells.every(isBlank)) return undefined;
    this.moveTo(record);
    if (reader.consumeNonRow?.()) return undefined;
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
    this.rowTotals.add(row);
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
    const checkedByFormat = this.reader.finish?.(this.rowTotals.rowCount) ?? false;
    return {
      format: this.header.layout.format,
      timeZone: this.cursor.times.zone,
      period: this.cursor.times.period,
      paidOut: this.reader.paidOut?.(),
      ownTotalsChecked: checkedByFormat || this.totalsChecked,
      ...this.rowTotals.result(),
      warnings: this.warnings.list(),
    };
  }

  private moveTo(record: CsvRecord): void {
    const overlong = record.cells.length > this.header.names.length;
    this.cursor.moveTo(
      overlong && this.reader.rejoinCells ? { ...record, cells: this.reader.rejoinCells(record.cells) } : record,
    );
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
    const fitsHeader = cells.length >= this.namedWidth && (cells.length <= named || cells.slice(named).every(isBlank));
    this.firstRow ??= { line, width: cells.length };
    if (fitsHeader && cells.length === this.firstRow.width) return;
    const other = fitsHeader ? `line ${this.firstRow.line} has ${this.firstRow.width}` : `the header has ${named}`;
    const reason = `the row has ${cells.length} fields, but ${other}. Is it cut short, or is a separator unquoted?`;
    throw refuseLine(line, 'row_malformed', reason);
  }

  private toRow(parsed: ParsedRow): StatementRow {
    const { kind, currency, grossMinor, feeMinor, deductionMinor = 0 } = parsed;
    return {
      identity: this.identities.next(`${parsed.key}\n${grossMinor}\n${currency.code}`),
      line: this.cursor.line,
      kind,
      category: parsed.category,
      amountMinor: Math.abs(grossMinor),
      currency: currency.code,
      unknownCurrency: currency.known ? undefined : true,
      // Adding zero turns -0 into 0.
      grossMinor: grossMinor + 0,
      feeMinor: feeMinor + 0,
      deductionMinor: deductionMinor + 0,
      netMinor: grossMinor - feeMinor - deductionMinor + 0,
      customerFacing: parsed.customerFacing,
      occurredAt: parsed.occurredAt,
      transactionRef: parsed.transactionRef,
      paymentRef: parsed.paymentRef,
      chargeRef: parsed.chargeRef,
      refundRef: parsed.refundRef,
      sourceRef: parsed.sourceRef,
      payoutRef: parsed.payoutRef,
      orderId: parsed.orderId,
      refundId: parsed.refundId,
      providerStatus: parsed.providerStatus,
      description: parsed.description,
    };
  }
}
