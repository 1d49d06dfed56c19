import { CsvError, type Options, Parser } from 'csv-parse';
import type { Refusal } from '#core/refusal';
import { STATEMENT_LIMITS } from './limits.js';
import { refuseLine, tooLarge } from './refusals.js';
import type { Source } from './source.js';

export interface CsvRecord {
  readonly line: number;
  readonly cells: string[];
}

export interface Dialect {
  readonly encoding: string;
  readonly delimiter: string;
  readonly headerLine: number;
}

interface RecordBatch {
  readonly records: readonly CsvRecord[];
  readonly position: number;
}

export const LINE_END = /\r\n?|\n/;

export function csvOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: '\n',
    // Alipay and WeChat Pay write a merchant's quotation marks without quoting the field.
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    // Lets a quoted field follow ", ". It would swallow empty fields where the delimiter is itself a space.
    ltrim: delimiter !== '\t',
  };
}

function rowTooLong(line: number): Refusal {
  const limit = STATEMENT_LIMITS.rowLength;
  return tooLarge(`the row is longer than the limit of ${limit} characters. Is a quotation mark left open?`, line);
}

function lengthFault(cells: readonly string[], line: number): Refusal | undefined {
  const { rowLength, fieldLength } = STATEMENT_LIMITS;
  if (cells.some(({ length }) => length > fieldLength)) {
    return tooLarge(`a field is longer than the limit of ${fieldLength} characters.`, line);
  }
  return cells.reduce((sum, { length }) => sum + length + 1, -1) > rowLength ? rowTooLong(line) : undefined;
}

const swallowsLines = (cell: string): boolean => cell.startsWith('"') && cell.includes('\n');
const MAX_BYTES_PER_CHARACTER = 3;

/** Collects records with their line numbers, which costs far less than the parser's own `info` option. */
class RecordParser extends Parser {
  private records: CsvRecord[] = [];
  private fault: Refusal | undefined;
  private last = { lines: 0, emptyLines: 0, bytes: 0 };
  private bytesFed = 0;

  constructor(
    delimiter: string,
    private readonly firstLine: number,
  ) {
    super(csvOptions(delimiter));
    // `feed` gets the same error through its callback.
    this.on('error', () => undefined);
  }

  /** The records that these lines complete. Without lines, ends the input. */
  async feed(lines?: readonly string[]): Promise<CsvRecord[]> {
    const bytes = Buffer.from(lines?.map((line) => `${line}\n`).join('') ?? '');
    this.bytesFed += bytes.length;
    const error = await new Promise((resolve) => {
      if (lines) this.write(bytes, resolve);
      else this.end(resolve as () => void);
    });
    if (this.fault) throw this.fault;
    if (error instanceof CsvError) throw this.unclosedQuote();
    if (error) throw error as Error;
    const openBytes = this.bytesFed - this.last.bytes - this.skippedLines();
    if (openBytes > STATEMENT_LIMITS.rowLength * MAX_BYTES_PER_CHARACTER) throw rowTooLong(this.nextLine());
    return this.records.splice(0);
  }

  override push(cells: string[] | null): boolean {
    if (cells === null) return super.push(null);
    const { lines, empty_lines: emptyLines, bytes } = this.info;
    const line = this.nextLine();
    // Relaxed quoting would join the rows between two stray quotation marks into one, and lose all but the first.
    if (lines + this.firstLine - 1 > line && cells.some(swallowsLines)) this.fault ??= this.unclosedQuote();
    this.fault ??= lengthFault(cells, line);
    this.last = { lines, emptyLines, bytes };
    this.records.push({ line, cells });
    return true;
  }

  private skippedLines(): number {
    return this.info.empty_lines - this.last.emptyLines;
  }

  private nextLine(): number {
    return this.firstLine + this.last.lines + this.skippedLines();
  }

  private unclosedQuote(): Refusal {
    return refuseLine(this.nextLine(), 'quote_unclosed', 'a quotation mark opens a field and does not close it.');
  }
}

/** The cells of a line whose quotation marks, if it has any, only enclose whole fields. Otherwise undefined. */
export function splitSimply(line: string, delimiter: string): string[] | undefined {
  if (!line.includes('"')) return line.split(delimiter);
  const cells: string[] = [];
  for (let start = 0; start <= line.length;) {
    const isQuoted = line[start] === '"';
    const found = isQuoted ? line.indexOf('"', start + 1) : line.indexOf(delimiter, start);
    const end = found < 0 ? line.length : found + Number(isQuoted);
    const cell = isQuoted ? line.slice(start + 1, found) : line.slice(start, end);
    if (isQuoted ? found < 0 || (end < line.length && line[end] !== delimiter) : cell.includes('"')) return undefined;
    cells.push(cell);
    start = end + 1;
  }
  return cells;
}

interface Lines {
  readonly lines: readonly string[];
  /** The first line's number. */
  readonly first: number;
  readonly position: number;
}

/** The file's lines as an editor counts them, whatever ends each. */
async function* linesOf(source: Source, encoding: string): AsyncGenerator<Lines> {
  const decoder = new TextDecoder(encoding);
  let [first, rest] = [1, ''];
  for await (const { bytes, position } of source.chunks()) {
    const text = rest + decoder.decode(bytes, { stream: true });
    // A last "\r" may be half of a "\r\n".
    const heldBack = text.endsWith('\r') ? '\r' : '';
    const lines = text.slice(0, text.length - heldBack.length).split(LINE_END);
    rest = (lines.pop() ?? '') + heldBack;
    yield { lines, first, position };
    first += lines.length;
    if (rest.length - heldBack.length > STATEMENT_LIMITS.rowLength) throw rowTooLong(first);
    if (first - 1 > STATEMENT_LIMITS.lines) {
      throw tooLarge(`The file has more than the limit of ${STATEMENT_LIMITS.lines} lines. Split it by period.`);
    }
  }
  yield { lines: (rest + decoder.decode()).split(LINE_END), first, position: source.size };
}

/**
 * The records below the header. Splitting a simple line is several times faster than csv-parse, which therefore
 * takes over only at the first line with an escaped or stray quotation mark, or a line break in a field.
 */
export async function* readRecords(source: Source, dialect: Dialect): AsyncGenerator<RecordBatch> {
  let parser: RecordParser | undefined;
  for await (const { lines, first, position } of linesOf(source, dialect.encoding)) {
    const records: CsvRecord[] = [];
    let index = Math.max(0, dialect.headerLine + 1 - first);
    while (!parser && index < lines.length) {
      const [text = '', line] = [lines[index], first + index];
      const cells = splitSimply(text, dialect.delimiter);
      if (cells) {
        const fault = text.length > STATEMENT_LIMITS.fieldLength ? lengthFault(cells, line) : undefined;
        if (fault) throw fault;
        if (text !== '') records.push({ line, cells });
        index += 1;
      } else parser = new RecordParser(dialect.delimiter, line);
    }
    yield { records, position };
    if (parser) yield { records: await parser.feed(lines.slice(index)), position };
  }
  if (parser) yield { records: await parser.feed(), position: source.size };
}
