import { createHash } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { detect } from '#access/detector';
import type { Content } from '../domain/labelling.js';

export const MAX_ITEM_BYTES = 32 * 2 ** 20;
const DELIMITERS = [',', ';', '\t', '|'];
const ROWS_TO_FIND_HEADER = 50;

/** A spreadsheet that takes a phone or card number for an amount saves it with thousands separators. */
function ungrouped(cell: string): string {
  return /^\d{1,3}(?:[,.'’\s]\d{3}){3,6}$/.test(cell) && !isIPv4(cell) ? cell.replace(/\D/g, '') : cell;
}

/** A column as one text. Each value follows the column's name, which tells a passport's number from any other. */
function contentOf(name: string, cells: Iterable<string>): Content {
  const lines = new Set<string>();
  let length = 0;
  for (const cell of cells) {
    const line = `${name}: ${ungrouped(cell.trim())}`;
    if (cell.trim() === '' || lines.has(line)) continue;
    lines.add(line);
    length += line.length;
    if (length > MAX_ITEM_BYTES)
      return {
        gap: 'too_long',
        stamp: createHash('sha256')
          .update([...lines].join())
          .digest('hex'),
      };
  }
  return { text: [...lines].join('\n') || name };
}

const filled = (row: readonly string[]): number => row.filter((cell) => cell.trim() !== '').length;

/** The header is the first row that is about as full as the fullest, since titles and notes above it are sparser. */
function headerOf(rows: readonly string[][]): { at: number; width: number } {
  const counts = rows.slice(0, ROWS_TO_FIND_HEADER).map(filled);
  const width = Math.max(0, ...counts);
  return { at: counts.findIndex((count) => count > width / 2 && count >= Math.min(width, 2)), width };
}

/** `heading` is the header with whatever stands above it. */
export async function columnsOfText(text: string): Promise<{ heading: string; columns: Map<string, Content> }> {
  const { parse } = await import('csv-parse/sync');
  // Excel's own note of the delimiter.
  const body = text.replace(/^sep=.\r?\n/i, '');
  const options = {
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    skip_empty_lines: true,
    record_delimiter: ['\r\n', '\n', '\r'],
  };
  const fit = (delimiter: string): number => {
    const rows = parse(body, { ...options, delimiter, to: ROWS_TO_FIND_HEADER, skip_records_with_error: true });
    const width = rows[headerOf(rows).at]?.length ?? 0;
    return (width - 1) * rows.filter((row) => row.length === width).length;
  };
  const [delimiter] = DELIMITERS.map((each) => ({ each, fit: fit(each) }))
    .sort((a, b) => b.fit - a.fit)
    .map(({ each }) => each);
  const all = parse(body, { ...options, delimiter });
  const above = Math.max(0, headerOf(all).at);
  const first = all[above] ?? [];
  // A row that holds personal data is no header. Taken for one, it would be shown to reviewers in the columns' ids.
  const hasHeader = first.every((cell) => detect(ungrouped(cell.trim())).length === 0);
  const header = hasHeader ? first : [];
  const rows = all.slice(above + Number(hasHeader));
  const cells: string[][] = header.map(() => []);
  for (const row of rows) row.forEach((cell, at) => (cells[at] ??= []).push(cell));
  const columns = new Map<string, Content>();
  cells.forEach((values, at) => {
    const title = header[at]?.trim() ?? '';
    if (title === '' && filled(values) === 0) return;
    const name = title === '' || columns.has(title) ? `${title}(${at + 1})` : title;
    columns.set(name, contentOf(title, values));
  });
  return {
    heading: all
      .slice(0, above + 1)
      .map((row) => row.join(delimiter))
      .join('\n'),
    columns,
  };
}

/** Every column of every table of an SQLite file, as `table.column`. */
export async function columnsOfDatabase(file: string): Promise<Map<string, Content>> {
  const { default: Sqlite } = await import('better-sqlite3');
  const db = new Sqlite(file, { readonly: true, fileMustExist: true });
  const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  try {
    const names = db
      .prepare<[], { owner: string; name: string }>(
        `select t.name as owner, c.name from sqlite_schema t, pragma_table_info(t.name) c
         where t.type = 'table' and t.name not glob 'sqlite_*' order by t.name, c.cid`,
      )
      .all();
    const columns = new Map<string, Content>();
    for (const { owner, name } of names) {
      const [column, table] = [quoted(name), quoted(owner)];
      const blobs = db
        .prepare<[], number | null>(`select sum(length(${column})) from ${table} where typeof(${column}) = 'blob'`)
        .pluck()
        .get();
      const values = db
        .prepare<[], string>(`select cast(${column} as text) from ${table} where ${column} is not null`)
        .pluck();
      columns.set(
        `${owner}.${name}`,
        blobs ? { gap: 'unreadable', stamp: String(blobs) } : contentOf(name, values.iterate()),
      );
    }
    return columns;
  } finally {
    db.close();
  }
}
