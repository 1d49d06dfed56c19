import { Refusal } from '#core/refusal';
import { alipaySigncustomer, alipayTrade } from './formats/alipay.js';
import type { Layout } from './formats/layout.js';
import { mappedLayout } from './formats/mapped.js';
import { stripe } from './formats/stripe.js';
import { wechatPay } from './formats/wechatpay.js';
import { findStatement, type Header } from './header.js';
import { STATEMENT_LIMITS } from './limits.js';
import type { ColumnMapping } from './mapping.js';
import { parseReadingOptions, type ReadingOptions } from './options.js';
import { readRecords } from './records.js';
import { Warnings } from './refusals.js';
import { openFile, type Source } from './source.js';
import type { StatementPart, StatementRow } from './statement.js';
import { Table } from './table.js';

const PROVIDER_LAYOUTS: readonly Layout[] = [stripe, alipayTrade, alipaySigncustomer, wechatPay];

export interface StatementOptions extends ReadingOptions {
  /** Reads the file as a plain CSV with these columns. The other options override the mapping's own. */
  readonly mapping?: ColumnMapping;
}

/**
 * Yields a file's rows in batches, then its summary. A Refusal can come at any point before the summary, because a
 * file's own totals are at its end: until the summary arrives, treat the rows as provisional.
 */
export async function* readStatement(path: string, given: StatementOptions = {}): AsyncGenerator<StatementPart> {
  const options = optionsOf(given);
  const layouts = given.mapping ? [mappedLayout(given.mapping)] : PROVIDER_LAYOUTS;
  const warnings = new Warnings();
  const file = await openFile(path);
  try {
    const { source, header } = await findStatement(file.sources, layouts, options.encoding, warnings.add);
    const table = new Table(header, options, warnings);
    yield* batchesOf(table, source, header);
    yield { type: 'summary', summary: table.finish() };
  } finally {
    file.close();
  }
}

function optionsOf({ mapping, ...given }: StatementOptions): ReadingOptions {
  return parseReadingOptions({
    timeZone: given.timeZone ?? mapping?.timeZone,
    dateOrder: given.dateOrder ?? mapping?.dateOrder,
    decimalMark: given.decimalMark ?? mapping?.decimalMark,
    encoding: given.encoding ?? mapping?.encoding,
  });
}

async function* batchesOf(table: Table, source: Source, header: Header<Layout>): AsyncGenerator<StatementPart> {
  const rows: StatementRow[] = [];
  const batch = (bytesRead: number): StatementPart => ({
    type: 'rows',
    format: header.layout.format,
    rows: rows.splice(0),
    progress: { rowCount: table.rowTotals.rowCount, bytesRead, bytesTotal: source.size },
  });
  let lookedAhead = false;
  for await (const { records, position } of readRecords(source, header)) {
    for (const record of records) {
      let row: StatementRow | undefined;
      try {
        row = table.read(record);
      } catch (error) {
        if (lookedAhead || !(error instanceof Refusal && error.code === 'statement_ambiguous')) throw error;
        lookedAhead = true;
        await lookAhead(table, source, header);
        row = table.read(record);
      }
      if (row && rows.push(row) === STATEMENT_LIMITS.batchRows) yield batch(position);
    }
  }
  if (rows.length > 0) yield batch(source.size);
}

/** 01/02/2025 is settled by a 13/02/2025 anywhere in the file, so this reads on until such a value turns up. */
async function lookAhead(table: Table, source: Source, header: Header<Layout>): Promise<void> {
  for await (const { records } of readRecords(source, header)) {
    if (records.some((record) => table.learnFrom(record))) break;
  }
  table.finishLearning();
}
