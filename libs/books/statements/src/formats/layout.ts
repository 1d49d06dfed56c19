import { showScaled } from '../amounts.js';
import type { Currency, Cursor } from '../cursor.js';
import type { Columns, Header } from '../header.js';
import type { ReadingOptions } from '../options.js';
import { refuseLine, type Warn } from '../refusals.js';
import type { RowKind, StatementFormat, StatementRow, StatementSummary } from '../statement.js';

type Derived = 'identity' | 'line' | 'amountMinor' | 'currency' | 'unknownCurrency' | 'deductionMinor' | 'netMinor';

export interface ParsedRow extends Omit<StatementRow, Derived> {
  /** What tells this row from others, beside its amount. It holds nothing that a spreadsheet rewrites. */
  readonly key: string;
  readonly currency: Currency;
  readonly deductionMinor?: number;
}

/** Reads one file, always at its cursor. */
export interface RowReader {
  /** Rejoins a row that has more cells than the header. */
  rejoinCells?(cells: readonly string[]): string[];
  /** Takes in a line that is not a movement, such as the format's totals. False for any other line. */
  consumeNonRow?(): boolean;
  read(): ParsedRow;
  /** Checks the format's own totals. False when the file has none. */
  finish?(rowCount: number): boolean;
  paidOut?(): StatementSummary['paidOut'];
}

export interface Layout<C extends string = string> extends Columns<C> {
  readonly format: StatementFormat;
  timeZone(header: Header, options: ReadingOptions, warn: Warn): string;
  open(cursor: Cursor<NoInfer<C>>): RowReader;
}

export function chinaTime(_header: Header, { timeZone }: ReadingOptions): string {
  return timeZone ?? 'Asia/Shanghai';
}

/** A payment that takes money out, or a refund that brings it in, has been edited or misunderstood. */
export function checkDirection<C extends string>(cursor: Cursor<C>, column: C, kind: RowKind, gross: number): void {
  if (kind === 'payment' && gross < 0) throw cursor.refuse(column, 'sign_wrong', 'is negative, on a payment.');
  if (kind === 'refund' && gross > 0) throw cursor.refuse(column, 'sign_wrong', 'is not negative, on a refund.');
}

export function checkNet<C extends string>(cursor: Cursor<C>, column: C, net: number, expected: number): void {
  if (net !== expected) throw cursor.refuse(column, 'totals_differ', 'is not the gross amount less the fee.');
}

export function checkCount(line: number, label: string, stated: number, found: number): void {
  if (stated !== found) throw totalsDiffer(line, `${label} counts ${stated} rows, but the file has ${found}`);
}

export function checkSum(line: number, label: string, stated: bigint, found: bigint): void {
  if (stated === found) return;
  throw totalsDiffer(line, `${label} is ${showScaled(stated)}, but the rows add up to ${showScaled(found)}`);
}

function totalsDiffer(line: number, difference: string): Error {
  return refuseLine(line, 'totals_differ', `${difference}. Rows have been lost, added or changed.`);
}

export function totalsMissing({ line, header }: Pick<Cursor, 'line' | 'header'>, label: string): Error {
  const reason = `the bill ends without its totals (${label}), so it may be cut short. Use the whole file.`;
  return refuseLine(Math.max(line, header.headerLine), 'totals_missing', reason);
}
