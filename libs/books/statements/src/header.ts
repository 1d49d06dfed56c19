import { CsvError, parse } from 'csv-parse/sync';
import { Refusal } from '#core/refusal';
import { STATEMENT_LIMITS } from './limits.js';
import { csvOptions, type Dialect, LINE_END } from './records.js';
import { quoted, refuseFile, refuseLine, type Warn } from './refusals.js';
import { headOf, type Source } from './source.js';

/** What a format says of its columns, by which its header is recognised. */
export interface Columns<C extends string = string> {
  /** For messages: "a Stripe report". */
  readonly title: string;
  /** Each column's names in a header, the preferred one first. */
  readonly columns: Readonly<Record<C, readonly string[]>>;
  readonly required: readonly NoInfer<C>[];
  readonly amounts: readonly NoInfer<C>[];
  readonly times: readonly NoInfer<C>[];
}

export interface Header<Layout extends Columns = Columns> extends Dialect {
  readonly layout: Layout;
  readonly names: readonly string[];
  /** Where each of the layout's columns is, if the file has it. */
  readonly indexes: ReadonlyMap<string, number>;
  /** The lines above the header. */
  readonly preamble: readonly string[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const BYTE_ORDER_MARKS: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' };
const ALIPAY_SUMMARY = /汇总/;

/** "Reporting Category" is "reporting_category", and a full-width bracket is a bracket. */
export function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_`-]/g, '');
}

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, csvOptions(delimiter))[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

function indexesOf(layout: Columns, keys: readonly string[]): Map<string, number> {
  const found = Object.entries(layout.columns).map(([column, names]) => {
    const index = names.map((name) => keys.indexOf(keyOf(name))).find((at) => at >= 0);
    return [column, index ?? -1] as const;
  });
  return new Map(found.filter(([, index]) => index >= 0));
}

/** Every way of taking one of the first lines for a header. */
function* candidates<L extends Columns>(
  head: Buffer,
  encodings: readonly string[],
  layouts: readonly L[],
): Generator<Header<L>> {
  for (const encoding of encodings) {
    const lines = new TextDecoder(encoding).decode(head).split(LINE_END, STATEMENT_LIMITS.headerLine);
    for (const [index, line] of lines.entries()) {
      const place = { encoding, headerLine: index + 1, preamble: lines.slice(0, index) };
      for (const delimiter of DELIMITERS.filter((mark) => line.includes(mark))) {
        const names = cellsOf(line, delimiter).map((name) => name.trim());
        const keys = names.map(keyOf);
        for (const layout of layouts) yield { ...place, delimiter, layout, names, indexes: indexesOf(layout, keys) };
      }
    }
  }
}

function missingFrom({ layout, indexes }: Header): string[] {
  return layout.required.filter((column) => !indexes.has(column));
}

function checked<L extends Columns>(header: Header<L>): Header<L> {
  const { names, indexes, layout, preamble, delimiter } = header;
  const keys = names.map(keyOf);
  const repeated = [...indexes.values()].find((index) => keys.lastIndexOf(keys[index] ?? '') !== index);
  if (repeated !== undefined) {
    throw refuseLine(header.headerLine, 'column_repeated', 'two columns have this name.', names[repeated]);
  }
  // Sorting a whole sheet moves rows above the header, where they would pass for a title.
  const stray = preamble.findIndex((line) => {
    const cells = cellsOf(line, delimiter);
    const isNumeric = (column: string): boolean => /^\P{L}*\d/u.test(cells[indexes.get(column) ?? -1] ?? '');
    return !line.startsWith('#') && layout.times.some(isNumeric) && layout.amounts.some(isNumeric);
  });
  if (stray >= 0) throw refuseLine(stray + 1, 'row_misplaced', 'this row is above the header. Move the header up.');
  return header;
}

/** The header decides the encoding: a byte-order mark's, else UTF-8 if it reads as that, else GBK. */
function findHeader<L extends Columns>(
  head: Buffer,
  layouts: readonly L[],
  encoding: string | undefined,
): Header<L> | Refusal {
  if (head.length === 0) return refuseFile('empty', 'The file is empty.');
  const stated = BYTE_ORDER_MARKS[head.toString('hex', 0, 2)] ?? encoding;
  let nearest: Header | undefined;
  for (const header of candidates(head, stated ? [stated] : ['utf-8', 'gb18030'], layouts)) {
    if (missingFrom(header).length === 0) return checked(header);
    if (header.indexes.size > (nearest?.indexes.size ?? 0)) nearest = header;
  }
  if (nearest && (layouts.length === 1 || missingFrom(nearest).length * 2 < nearest.layout.required.length)) {
    const { layout, headerLine } = nearest;
    const missing = missingFrom(nearest).map((column) => quoted(layout.columns[column]?.[0] ?? column));
    return refuseLine(headerLine, 'column_missing', `${layout.title} needs the column ${missing.join(' and ')}.`);
  }
  const titles = layouts.map(({ title }) => title).join(', ');
  return refuseFile(
    'format_unknown',
    `None of the first ${STATEMENT_LIMITS.headerLine} lines is the header of: ${titles}. ` +
      'Any other CSV needs a column mapping (--mapping) that names its columns.',
  );
}

/** The one statement among the files of an archive, or in a plain file. */
export async function findStatement<L extends Columns>(
  sources: readonly Source[],
  layouts: readonly L[],
  encoding: string | undefined,
  warn: Warn,
): Promise<{ source: Source; header: Header<L> }> {
  const found: { source: Source; header: Header<L> }[] = [];
  let refusal: Refusal | undefined;
  for (const source of sources) {
    const header = findHeader(await headOf(source, STATEMENT_LIMITS.headBytes), layouts, encoding);
    if (!(header instanceof Refusal)) found.push({ source, header });
    else if (sources.length === 1 || !ALIPAY_SUMMARY.test(source.name)) {
      if (header.code === 'statement_column_missing') throw header;
      refusal ??= header;
      warn('file_skipped', `${quoted(source.name)} in the archive is not a statement, and was not read.`);
    }
  }
  const [first, second] = found;
  if (!first) throw refusal ?? refuseFile('empty', 'The archive holds no statement.');
  if (!second) return first;
  const names = found.map(({ source }) => quoted(source.name)).join(', ');
  throw refuseFile('archive_ambiguous', `The archive holds several statements (${names}). Unzip it and read each.`);
}
