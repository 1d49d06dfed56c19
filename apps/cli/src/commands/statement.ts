import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import type { StatementOptions, StatementPart, StatementProgress, StatementWarning } from '#books/statements';
import { dataOption, print } from '../deployment.js';
import { describeRun, finishRun, type RunFlags, whileProjecting } from '../reconciliation-runs.js';
import { asJson, asText } from '../statement-reports.js';
import { rangeOf } from '../time-range.js';

interface ReadFlags {
  readonly json?: boolean;
  readonly mapping?: string;
  readonly progress?: boolean;
}

interface ImportFlags extends ReadFlags, RunFlags {
  readonly provider?: string;
  readonly reconcile: boolean;
}

const PROGRESS_STEP_PERCENT = 5;

export function addStatementCommands(program: Command): void {
  const statement = program.command('statement').description("work with providers' settlement statements");
  withFileOptions(statement.command('read'))
    .description('read and check a statement, without importing it')
    .option('--json', 'print every row and the summary as JSON')
    .action(read);
  withFileOptions(statement.command('import'))
    .description('import a statement and reconcile its period; the service can stay up')
    .option('--provider <name>', "whose statement it is (default: the format's)")
    .option('--from <time>', 'with --to, the period it was drawn for: a UTC date, or a time with its offset')
    .option('--to <time>', 'exclusive (default: from its first row to its last)')
    .option('--no-reconcile', "leave the reconciliation to the service's jobs")
    .option('--json', 'print the import and its reconciliation as JSON')
    .addOption(dataOption())
    .action(importFile);
}

function withFileOptions(command: Command): Command {
  return command
    .argument('<file>', 'a Stripe report, an Alipay or WeChat Pay bill, or any CSV with --mapping; may be zipped')
    .option('--mapping <file>', 'a JSON file that names the columns of any other CSV')
    .option('--time-zone <zone>', "the zone of times that name none, such as Europe/Zurich (default: the format's)")
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2025').choices(['dmy', 'mdy']))
    .addOption(new Option('--decimal-mark <mark>', 'how to read 1,234').choices(['.', ',']))
    .option('--encoding <name>', 'the encoding, when it is not UTF-8, UTF-16 or a Chinese bill in GBK')
    .option('--progress', 'report progress on standard error (default: when that is a terminal)');
}

async function optionsOf(flags: ReadFlags): Promise<StatementOptions> {
  const { parseReadingOptions, readColumnMapping } = await import('#books/statements');
  const mapping = flags.mapping === undefined ? undefined : await readColumnMapping(flags.mapping);
  return { ...parseReadingOptions(flags), mapping };
}

async function read(file: string, flags: ReadFlags): Promise<void> {
  const { readStatement } = await import('#books/statements');
  const parts = reported(readStatement(file, await optionsOf(flags)), progressReporter(flags));
  await printWhenWhole(flags.json ? asJson(parts) : asText(parts));
}

async function importFile(file: string, flags: ImportFlags): Promise<void> {
  const { ImportStatement, periodOf, runView, statementView } = await import('#books/reconciliation');
  const { from, to } = await rangeOf(flags);
  const terms = { provider: flags.provider, period: periodOf(from, to), onProgress: progressReporter(flags) };
  const request = { ...(await optionsOf(flags)), ...terms, path: file };
  await whileProjecting(flags, async (commands, caller) => {
    const { statement, replayed } = await commands.execute(new ImportStatement(request, caller));
    const { statementId, rowCount, newRows = 0, runId, warnings } = statement;
    warn(warnings);
    const summary = `Imported ${rowCount} rows, ${newRows} of them new, as ${statementId}`;
    if (!flags.json)
      print(replayed ? `Nothing has changed: this file is already imported, as ${statementId}` : summary);
    const run = flags.reconcile && runId !== undefined ? await finishRun(commands, runId, flags) : undefined;
    if (flags.json)
      print(JSON.stringify({ ...statementView(statement), replayed, reconciliation: run && runView(run) }));
    else if (run) print(...(await describeRun(run)));
  });
}

type ProgressReporter = (step: string, progress: StatementProgress) => void;

function progressReporter({ progress = process.stderr.isTTY }: ReadFlags): ProgressReporter {
  const shown = new Map<string, number>();
  return (step, { rowCount, bytesRead, bytesTotal }) => {
    const [percent, shownPercent] = [Math.floor((100 * bytesRead) / bytesTotal), shown.get(step) ?? 0];
    if (!progress || percent < Math.min(shownPercent + PROGRESS_STEP_PERCENT, 100) || shownPercent === 100) return;
    shown.set(step, percent);
    process.stderr.write(`${step} ${percent}% (${rowCount} rows)\n`);
  };
}

function warn(warnings: readonly StatementWarning[]): void {
  for (const { message } of warnings) process.stderr.write(`Warning: ${message}\n`);
}

/** Passes the parts on, and tells standard error of progress and warnings. */
async function* reported(parts: AsyncIterable<StatementPart>, show: ProgressReporter): AsyncGenerator<StatementPart> {
  for await (const part of parts) {
    if (part.type === 'summary') warn(part.summary.warnings);
    else show('Read', part.progress);
    yield part;
  }
}

/** A refusal can come with the file's last line, so the output waits on disk until there has been none. */
async function printWhenWhole(output: AsyncIterable<string>): Promise<void> {
  const { namelessFile } = await import('#books/statements');
  const spool = await namelessFile();
  try {
    for await (const text of output) await spool.appendFile(text);
    await pipeline(spool.createReadStream({ start: 0 }), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  } finally {
    await spool.close();
  }
}
