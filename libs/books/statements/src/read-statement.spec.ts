import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { ZipFile } from 'yazl';
import { Refusal } from '#core/refusal';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { readContent, readWhole, refusalOf } from '../test/read-whole.js';
import {
  GENERATED_FORMATS,
  GENERATED_MAPPING,
  sampleEntries,
  statementLines,
  writeStatement,
} from '../test/statement-files.js';
import { STATEMENT_LIMITS } from './limits.js';
import { parseColumnMapping } from './mapping.js';
import { readStatement } from './read-statement.js';
import { splitSimply } from './records.js';
import type { StatementFormat, StatementPart } from './statement.js';

const SEED = 20_250_310;
const folder = scratchFolder();
afterAll(folder.remove);

const linesOf = (format: StatementFormat, count = 10) => [...statementLines(format, sampleEntries(count))];
const textOf = (format: StatementFormat, count?: number) => linesOf(format, count).join('\r\n');
const optionsFor = (format: StatementFormat) =>
  format === 'csv' ? { mapping: parseColumnMapping(GENERATED_MAPPING) } : {};
const rowsOf = async (content: string | Buffer, format: StatementFormat) =>
  (await readContent(content, optionsFor(format))).rows.map(({ line, ...row }) => row);
const identitiesOf = async (content: string, format: StatementFormat) =>
  (await rowsOf(content, format)).map((row) => row.identity);

function zipOf(files: Record<string, string | Buffer>, compress = true) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, { compress });
  zip.end();
  return buffer(zip.outputStream);
}

const eachLine = (change: (cells: string[]) => string) => (text: string) =>
  text
    .split('\r\n')
    .map((line) => change(line.split(',')))
    .join('\r\n');

const SAVED_AGAIN: Record<string, (text: string) => string | Buffer | Promise<Buffer>> = {
  'in GBK': (text) => iconv.encode(text, 'gbk'),
  'with a byte-order mark': (text) => `\uFEFF${text}`,
  'as tab-separated UTF-16': (text) => iconv.encode(text.replaceAll('\t', '').replaceAll(',', '\t'), 'utf16'),
  'with old Mac line ends': (text) => text.replaceAll('\r\n', '\r'),
  'with semicolons and decimal commas': (text) => text.replaceAll(',', ';').replace(/(\d)\.(\d+)(?![\d元])/g, '$1,$2'),
  'with every field quoted': eachLine((cells) => `"${cells.join('","')}"`),
  'with a space before each quoted field': eachLine((cells) => `"${cells.join('", "')}"`),
  'with its columns reversed': eachLine((cells) => cells.reverse().join(',')),
  'with a title and empty rows': (text) => `sep=,\n"March, final"\n\n${text.replaceAll('\r\n', '\r\n,,\r\n\r\n')}\n \n`,
  'with other dates': (text) => text.replaceAll('2025-03-10', '10 Mar 2025'),
  'in a ZIP file beside its summary': (text) =>
    zipOf({
      '业务明细(汇总).csv': '门店编号,门店名称',
      '__MACOSX/._a.csv': '?',
      '业务明细.csv': iconv.encode(text, 'gbk'),
    }),
  gzipped: (text) => gzipSync(text),
};

describe.each(GENERATED_FORMATS)('a %s statement', (format) => {
  it.each(Object.keys(SAVED_AGAIN))('is the same when saved %s', async (way) => {
    const expected = await rowsOf(textOf(format), format);
    expect(expected).toHaveLength(10);
    expect(await rowsOf(await SAVED_AGAIN[way]!(textOf(format)), format)).toEqual(expected);
  });

  it('keeps its identities in an overlapping statement whose seconds a spreadsheet dropped', async () => {
    const later = [...statementLines(format, [...sampleEntries(15)].slice(5))].join('\n');
    const identities = await identitiesOf(later.replace(/(:\d\d):\d\d/g, '$1'), format);
    expect(identities.slice(0, 5)).toEqual((await identitiesOf(textOf(format), format)).slice(5));
    expect(new Set(identities).size).toBe(10);
  });

  it('is refused when a spreadsheet has made a number of an order id', async () => {
    const text = textOf(format).replace(/pay_a+0+3\b/, '4.2E+27');
    expect(await refusalOf(text, optionsFor(format))).toMatch(/^statement_id_damaged: Line \d, column .*"4.2E\+27"/);
  });

  it('is read or refused, but never crashes the reader, whatever bytes change', async () => {
    const text = textOf(format);
    const forms = [Buffer.from(text), iconv.encode(text, 'gbk'), await zipOf({ 'a.csv': text }), gzipSync(text)];
    const pieces = fc.oneof(
      fc.constantFrom('"', ',', ';', '\n', '\r', '`', '#', '-', '.', '9', 'E+99', '\0', '/', 'Total', ''),
      fc.uint8Array({ maxLength: 3 }),
    );
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(4), pieces), { minLength: 1, maxLength: 3 });
    const outcomes = new Set<string>();
    const property = fc.asyncProperty(fc.constantFrom(...forms), edits, async (original, changes) => {
      const content = changes.reduce((bytes, [place, removed, piece]) => {
        const at = place % bytes.length;
        return Buffer.concat([bytes.subarray(0, at), Buffer.from(piece), bytes.subarray(at + removed)]);
      }, original);
      try {
        const { rows } = await readContent(content, optionsFor(format));
        expect(rows).toHaveLength(10);
        expect(rows.every((row) => Number.isSafeInteger(row.netMinor + row.occurredAt))).toBe(true);
        outcomes.add('read');
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        outcomes.add('refused');
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: 300 });
    expect(outcomes).toEqual(new Set(['read', 'refused']));
  });
});

describe('identities', () => {
  it('never change, since imported rows are stored under them', async () => {
    const lasts = GENERATED_FORMATS.map(async (format) => (await identitiesOf(textOf(format), format)).at(-1));
    expect(await Promise.all(lasts)).toMatchInlineSnapshot(`
     [
       "be1be5806fdf9054f00fe37230564b73",
       "a3d51a623fec3be3da783364dfcad26f",
       "e6d2bcfb53de3c6f6131641a238efe96",
       "12be5fb43d31d3aa044930659f4eb6cd",
       "0bde38c7aa710f4dfe2c8c8a6e4621db",
     ]
    `);
  });

  it('do not depend on how an accent is stored', async () => {
    const text = textOf('csv').replaceAll('pay_', 'café_');
    expect(await identitiesOf(text.normalize('NFD'), 'csv')).toEqual(await identitiesOf(text, 'csv'));
  });

  it('keep identical rows apart, however far from each other', async () => {
    const lines = linesOf('csv', 3000);
    const identities = await identitiesOf([...lines, lines[1], lines[1]].join('\n'), 'csv');
    expect(identities.slice(-2)).toEqual([`${identities[0]!}-2`, `${identities[0]!}-3`]);
    expect(identities.filter((identity) => identity.includes('-'))).toHaveLength(2);
  });
});

describe('a large file', () => {
  it('comes in bounded batches with progress, and then a summary', async () => {
    const path = join(folder.path, 'large.csv');
    await writeStatement(path, 'alipay_trade', sampleEntries(4500));
    const parts: StatementPart[] = [];
    for await (const part of readStatement(path)) parts.push(part);
    const batches = parts.filter((part) => part.type === 'rows');
    expect(batches.map(({ rows, progress }) => [rows.length, rows.at(-1)?.line, progress.rowCount])).toEqual([
      [2000, 2004, 2000],
      [2000, 4004, 4000],
      [500, 4504, 4500],
    ]);
    expect(batches.map(({ progress }) => Math.round((2 * progress.bytesRead) / progress.bytesTotal))).toEqual([
      1, 2, 2,
    ]);
    expect(new Set(batches.flatMap(({ rows }) => rows.map((row) => row.description)))).toEqual(new Set(['会员月卡']));
    expect(parts.at(-1)).toMatchObject({ summary: { totals: [{ count: 4050 }, { count: 450, grossMinor: -22_500 }] } });
  });

  it('has its dates settled by one near its end, and is otherwise refused as ambiguous', async () => {
    const text = textOf('stripe', 3000).replaceAll('2025-03-10', '10/03/2025');
    const { rows } = await readContent(text.replace('10/03/2025 00:49:59', '13/03/2025 00:49:59'));
    expect([rows.length, rows[0]?.occurredAt]).toEqual([3000, Date.UTC(2025, 2, 10)]);
    expect(await refusalOf(text)).toMatch(/^statement_ambiguous: Line 2, column "created_utc".*--date-order/);
    expect((await readContent(text, { dateOrder: 'mdy' })).rows[0]?.occurredAt).toBe(Date.UTC(2025, 9, 3));
  });
});

describe('the shape of a file', () => {
  const HEADER = 'balance_transaction_id,created_utc,currency,gross,fee,reporting_category,description';
  const row = (description = 'tea') => `txn_1,2025-01-20 10:00:00,usd,1.50,0.10,charge,${description}`;
  const file = (...lines: string[]) => [HEADER, ...lines].join('\r\n');

  it('counts lines as an editor does, also after a line break in a field', async () => {
    const { rows } = await readContent(`Title\n${file(row(), '', row('"a\r\n""b"""'), '', row('5" pot'))}`);
    expect(rows).toMatchObject([{ line: 3 }, { line: 5, description: 'a\n"b"' }, { line: 8, description: '5" pot' }]);
  });

  it('checks a totals row that someone added', async () => {
    const { summary } = await readContent(file(row(), row(), 'Total,,,3.00,0.2,,'));
    expect(summary).toMatchObject({ rowCount: 2, ownTotalsChecked: true });
  });

  it('reads a header without rows as an empty statement', async () => {
    expect((await readContent(file())).summary).toMatchObject({ format: 'stripe', rowCount: 0, totals: [] });
  });

  it('reads another encoding only when it is named', async () => {
    const content = Buffer.from(file(row('café')), 'latin1');
    expect(await refusalOf(content)).toContain('encoding_invalid: Line 2, column "description"');
    expect((await readContent(content, { encoding: 'windows-1252' })).rows[0]?.description).toBe('café');
  });

  it.each([
    ['nothing in it', '', 'statement_empty'],
    ['unknown columns', 'a,b\n1,2', 'format_unknown'],
    [
      'a missing column',
      file(row()).replace('gross', 'amount'),
      'Line 1: a Stripe itemized report needs the column "gross"',
    ],
    ['a repeated column', file(row()).replace('description', 'Gross'), 'column_repeated: Line 1'],
    ['a row above the header', `${row()}\n${file(row())}`, 'row_misplaced: Line 1'],
    ['a row cut short', file(row(), row().slice(0, -6)), 'row_malformed: Line 3: the row has 6 fields'],
    ['an unquoted separator', file(row(), row('tea, green')), 'row_malformed: Line 3: the row has 8 fields'],
    ['an open quotation mark', file(row(), row('"tea'), row()), 'quote_unclosed: Line 3'],
    ['two stray quotation marks', file(row('"tea'), row('"pot'), row()), 'quote_unclosed: Line 2'],
    ['a wrong totals row', file(row(), 'Total,,,3.00,,,'), 'totals_differ: Line 3, column "gross"'],
    ['a row below the totals', file(row(), 'Total,,,1.50,,,', row()), 'row_misplaced: Line 4'],
    ['a rounded id', file(row().replace('txn_1', '4200000263201900000000000000')), 'id_damaged: Line 2'],
    ['too long a field', file(row('x'.repeat(8193))), 'too_large: Line 2: a field'],
    ['too long a quoted field', file(row(`"""${'x'.repeat(8193)}"`)), 'too_large: Line 2: a field'],
    ['too long a row', file(row(), ','.repeat(200_000)), 'too_large: Line 3: the row'],
    ['an endless quoted field', file(row('"'), ...Array<string>(9000).fill(row())), 'too_large: Line 2: the row'],
    ['too many lines', file('\n'.repeat(STATEMENT_LIMITS.lines + 1)), 'limit of 5000000 lines'],
  ])('is refused for %s', async (_, content, refusal) => {
    expect(await refusalOf(content)).toContain(refusal);
  });

  it('is split the same by the fast path as by csv-parse', () => {
    const cell = fc.string({ unit: fc.constantFrom('a', ',', '"', '月'), maxLength: 3 });
    const lines = fc.array(
      fc.oneof(
        cell,
        cell.map((text) => `"${text}"`),
      ),
      { minLength: 2, maxLength: 4 },
    );
    const property = fc.property(lines, (cells) => {
      const split = splitSimply(cells.join(','), ',');
      fc.pre(split !== undefined);
      expect([split]).toEqual(parse(cells.join(',')));
    });
    fc.assert(property, { seed: SEED, numRuns: 1000 });
  });

  it('is refused when it is missing, a folder, or too large', async () => {
    const path = join(folder.path, 'sparse.csv');
    await expect(readWhole(path)).rejects.toThrow('there is no such file');
    await expect(readWhole(folder.path)).rejects.toThrow('not a regular file');
    writeFileSync(path, '');
    truncateSync(path, STATEMENT_LIMITS.fileBytes + 1);
    await expect(readWhole(path)).rejects.toMatchObject({ kind: 'too_large' });
  });
});

describe('a ZIP file', () => {
  const text = textOf('stripe');
  const CENTRAL_HEADER = 'PK\x01\x02';

  it('has its GBK names read, so that only a stranger among its files is remarked on', async () => {
    const zip = await zipOf({ 'a.csv': text, 'XXXX.csv': 'a,b', 'notes.txt': 'hello' });
    const renamed = zip.toString('latin1').replaceAll('XXXX', iconv.encode('汇总', 'gbk').toString('latin1'));
    const { summary } = await readContent(Buffer.from(renamed, 'latin1'));
    expect(summary.warnings).toEqual([{ code: 'file_skipped', message: expect.stringContaining('notes.txt') }]);
  });

  it('is refused when it holds two statements, is a workbook, or is cut short', async () => {
    expect(await refusalOf(await zipOf({ 'a.csv': text, 'b.csv': text }))).toContain('archive_ambiguous');
    expect(await refusalOf(await zipOf({ '[Content_Types].xml': '' }))).toContain('is_workbook');
    expect(await refusalOf((await zipOf({ 'a.csv': text })).subarray(0, -30))).toContain('archive_damaged');
  });

  it('is refused when its checksum is wrong', async () => {
    const zip = await zipOf({ 'a.csv': text }, false);
    zip.write('txn_9', zip.indexOf('txn_0'));
    expect(await refusalOf(zip)).toContain('wrong checksum');
  });

  it.each([
    [STATEMENT_LIMITS.fileBytes + 1, 'statement_too_large'],
    [100, 'archive_damaged'],
  ])('is refused when it claims to unpack to %d bytes', async (size, refusal) => {
    const zip = await zipOf({ 'a.csv': text });
    zip.writeUInt32LE(size, zip.indexOf(CENTRAL_HEADER) + 24);
    expect(await refusalOf(zip)).toContain(refusal);
  });
});
