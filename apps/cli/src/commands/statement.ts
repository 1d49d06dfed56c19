import { randomUUID } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import type { StatementPart, StatementProgress, StatementSummary } from '#finance';

interface ReadFlags {
  readonly json?: boolean;
  readonly mapping?: string;
  readonly progress?: boolean;
}

const INSTANTS = ['firstAt', 'lastAt', 'from', 'to'];
const PROGRESS_STEP_PERCENT = 5;

export function addStatementCommands(program: Command): void {
  program
    .command('statement')
    .description("work with providers' settlement statements")
    .command('read')
    .description('read and check a statement, without importing it')
    .argument('<file>', 'a Stripe report, an Alipay or WeChat Pay bill, or any CSV with --mapping; may be zipped')
    .option('--json', 'print every row and the summary as JSON')
    .option('--mapping <file>', 'a JSON file that names the columns of any other CSV')
    .option('--time-zone <zone>', "the zone of times that name none, such as Europe/Zurich (default: the format's)")
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2025').choices(['dmy', 'mdy']))
    .addOption(new Option('--decimal-mark <mark>', 'how to read 1,234').choices(['.', ',']))
    .option('--encoding <name>', 'the encoding, when it is not UTF-8, UTF-16 or a Chinese bill in GBK')
    .option('--progress', 'report progress on standard error (default: when that is a terminal)')
    .action(read);
}

async function read(file: string, flags: ReadFlags): Promise<void> {
  const { parseReadingOptions, readColumnMapping, readStatement } = await import('#finance');
  const mapping = flags.mapping === undefined ? undefined : await readColumnMapping(flags.mapping);
  const statement = readStatement(file, { ...parseReadingOptions(flags), mapping });
  const parts = reported(statement, flags.progress ?? process.stderr.isTTY);
  await printWhenWhole(flags.json ? asJson(parts) : asText(parts));
}

/** Passes the parts on, and tells standard error of progress and warnings. */
async function* reported(parts: AsyncIterable<StatementPart>, showProgress: boolean): AsyncGenerator<StatementPart> {
  let shownPercent = 0;
  const show = ({ rowCount, bytesRead, bytesTotal }: StatementProgress): void => {
    const percent = Math.floor((100 * bytesRead) / bytesTotal);
    if (percent < Math.min(shownPercent + PROGRESS_STEP_PERCENT, 100) || shownPercent === 100) return;
    shownPercent = percent;
    process.stderr.write(`Read ${percent}% (${rowCount} rows)\n`);
  };
  for await (const part of parts) {
    if (part.type === 'summary') {
      for (const { message } of part.summary.warnings) process.stderr.write(`Warning: ${message}\n`);
    } else if (showProgress) show(part.progress);
    yield part;
  }
}

/** A refusal can come with the file's last line, so the output waits on disk until there has been none. */
async function printWhenWhole(output: AsyncIterable<string>): Promise<void> {
  const path = join(tmpdir(), `countersign-${randomUUID()}`);
  const spool = await open(path, 'wx+', 0o600);
  try {
    // The open file outlives its name, and nothing is left behind however the process ends.
    await rm(path);
    for await (const text of output) await spool.appendFile(text);
    await pipeline(spool.createReadStream({ start: 0 }), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  } finally {
    await spool.close();
  }
}

const isoTime = (instant: number): string => new Date(instant).toISOString();

async function* asJson(parts: AsyncIterable<StatementPart>): AsyncGenerator<string> {
  let opened = false;
  for await (const part of parts) {
    if (!opened) yield `{"format":"${part.type === 'rows' ? part.format : part.summary.format}","rows":[`;
    if (part.type === 'rows') {
      const rows = part.rows.map((row) => JSON.stringify({ ...row, occurredAt: isoTime(row.occurredAt) }));
      yield `${opened ? ',' : ''}\n${rows.join(',\n')}`;
    } else {
      const summary = JSON.stringify(part.summary, (name, value: unknown) =>
        INSTANTS.includes(name) && typeof value === 'number' ? isoTime(value) : value,
      );
      yield `\n],"summary":${summary}}\n`;
    }
    opened = true;
  }
}

async function* asText(parts: AsyncIterable<StatementPart>): AsyncGenerator<string> {
  for await (const part of parts) if (part.type === 'summary') yield await describe(part.summary);
}

async function describe(summary: StatementSummary): Promise<string> {
  const { isCurrency, toDecimal } = await import('#money');
  const { format, rowCount, firstAt, lastAt, timeZone, ownTotalsChecked, totals } = summary;
  const table = [
    ['Kind', 'Currency', 'Rows', 'Gross', 'Fees', 'Deductions', 'Net'],
    ...totals.map(({ kind, currency, count, grossMinor, feeMinor, deductionMinor, netMinor }) => [
      kind,
      currency,
      String(count),
      // The amounts of an unknown currency are in hundredths, as those of the dollar are.
      ...[grossMinor, feeMinor, deductionMinor, netMinor].map((amountMinor) =>
        toDecimal({ amountMinor, currency: isCurrency(currency) ? currency : 'USD' }),
      ),
    ]),
  ];
  const pad = (cell: string, column: number): string => {
    const width = table.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
    return column < 2 ? cell.padEnd(width) : cell.padStart(width);
  };
  const span = firstAt === undefined || lastAt === undefined ? '' : `, from ${isoTime(firstAt)} to ${isoTime(lastAt)}`;
  return [
    `Format: ${format}, read in ${timeZone}`,
    `Rows: ${rowCount}${span}`,
    `The file's own totals: ${ownTotalsChecked ? 'agree with its rows' : 'none'}`,
    '',
    ...table.map((row) => row.map(pad).join('  ')),
    '',
  ].join('\n');
}
