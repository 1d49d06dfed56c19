import { KEY_NAMES, MIN_KEY_LENGTH, PASSWORD_NAMES } from './named-secrets.js';
import { isIssuedSsn, PHONE_NAMES, SSN_NAMES } from './number-kinds.js';
import { isPassportNumber, PASSPORT_NAMES } from './passports.js';
import { isReference, REFERENCE_NAMES } from './references.js';
import { type Claim, type Claimed, lineAround, MAX_VALUE_LENGTH, type Scanner } from './scan.js';
import { canBePassword, looksChosen } from './secret-values.js';

interface Column {
  readonly type: Claimed;
  readonly heading: RegExp;
  readonly holds: (cell: string) => boolean;
}

/** The name has to end the heading, because `password_changed` and `Token count` hold something else. */
const HEADING_END = String.raw`(?:[ _-]?(?:number|num|no\.?|id|#|[号號编][码碼号]?))?(?: ?\([^()\n]{0,16}\))?`;
const isWord = (cell: string): boolean => !/[ \u0080-\uffff]/.test(cell);

const KINDS: readonly [Claimed, string, Column['holds']][] = [
  ['SECRET', PASSWORD_NAMES, (cell) => isWord(cell) && canBePassword(cell)],
  ['SECRET', KEY_NAMES, (cell) => cell.length >= MIN_KEY_LENGTH && isWord(cell) && looksChosen(cell)],
  ['PASSPORT', PASSPORT_NAMES, isPassportNumber],
  ['SSN', SSN_NAMES, (cell) => /^\d{3}[ -]?\d\d[ -]?\d{4}$/.test(cell) && isIssuedSsn(cell.replace(/\D/g, ''))],
  ['PHONE', PHONE_NAMES, (cell) => /^(?!\d{4}-\d\d-\d\d$)\+?(?:[ ()-]{0,2}\d){7,12}$/.test(cell)],
  ['REFERENCE', REFERENCE_NAMES, isReference],
];
const COLUMNS: readonly Column[] = KINDS.map(([type, names, holds]) => ({
  type,
  heading: new RegExp(`(?:${names})${HEADING_END}$`, 'i'),
  holds,
}));
const ANY_HEADING = new RegExp(
  String.raw`(?:${KINDS.map(([, names]) => names).join('|')})${HEADING_END}[ "\x60]{0,40}(?:[|\t,;\r\n])`,
  'gi',
);
const MAX_HEADING_LENGTH = 48;
const PADDING = ' \r"`';
/** A line with a value or a statement is no header. */
const NOT_A_HEADER = /\d{3}|[={}。]|: /;
const RULER = /[ |:]*-[ |:-]*\r?(?:\n|$)/y;

/** Calls back with the range of each cell, without its padding, and gives their count. */
function eachCell(
  line: string,
  delimiter: string,
  visit: (column: number, start: number, end: number) => void,
): number {
  let column = 0;
  for (let from = 0; from <= line.length; column++) {
    let start = from;
    while (line[start] === ' ') start++;
    let closed = start;
    while (line[closed] === '"') closed = line.indexOf('"', closed + 1) + 1 || line.length;
    const next = line.indexOf(delimiter, closed);
    let end = next < 0 ? line.length : next;
    from = end + 1;
    while (start < end && PADDING.includes(line.charAt(start))) start++;
    while (start < end && PADDING.includes(line.charAt(end - 1))) end--;
    visit(column, start, end);
  }
  return column;
}

/** Reads the rows under the header, if it is one, and tells where they end. */
function readTable(text: string, header: string, headerEnd: number, claim: Claim): number {
  if (header.length > MAX_VALUE_LENGTH) return headerEnd;
  const delimiter = ['|', '\t', ',', ';'].find((each) => header.includes(each));
  RULER.lastIndex = headerEnd + 1;
  if (!delimiter || NOT_A_HEADER.test(header) || (header.startsWith('|') && !RULER.test(text))) return headerEnd;
  const columns: (Column | undefined)[] = [];
  const width = eachCell(header, delimiter, (_, start, end) => {
    const cell = header.slice(start, end);
    const isHeading = cell.length > 1 && cell.length <= MAX_HEADING_LENGTH;
    columns.push(isHeading ? COLUMNS.find(({ heading }) => heading.test(cell)) : undefined);
  });
  if (!columns.some(Boolean)) return headerEnd;
  let tableEnd = headerEnd;
  while (tableEnd < text.length) {
    const { start: offset, end: rowEnd } = lineAround(text, tableEnd + 1);
    const row = text.slice(offset, rowEnd);
    const found: Parameters<Claim>[] = [];
    const cells = eachCell(row, delimiter, (at, start, end) => {
      const column = columns[at];
      if (end - start <= MAX_VALUE_LENGTH && column?.holds(row.slice(start, end)))
        found.push([column.type, offset + start, offset + end]);
    });
    if (cells !== width) break;
    for (const cell of found) claim(...cell);
    tableEnd = rowEnd;
  }
  return tableEnd;
}

/** Cells of a Markdown, CSV or tab-separated table that only their heading gives away. */
export const scanTables: Scanner = (text, claim) => {
  ANY_HEADING.lastIndex = 0;
  for (let match = ANY_HEADING.exec(text); match; match = ANY_HEADING.exec(text)) {
    const { start, end } = lineAround(text, match.index);
    ANY_HEADING.lastIndex = readTable(text, text.slice(start, end), end, claim);
  }
};
