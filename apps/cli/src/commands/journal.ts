import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { INestApplicationContext } from '@nestjs/common';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ExportFormatName, Selection } from '#books/journal';
import { toDecimal } from '#core/money';
import { dataOption, type DeploymentFlags, inDeployment, print } from '../deployment.js';

const WAIT_FOR_RUNNER_MS = 100;
const MAX_IDLE_WAITS = 100;

interface JournalFlags extends DeploymentFlags {
  readonly sandbox?: boolean;
  readonly from?: string;
  readonly to?: string;
}

function date(text: string): string {
  if (Number.isNaN(Date.parse(text)) || new Date(text).toISOString().slice(0, 10) !== text)
    throw new InvalidArgumentError('Write it as 2027-01-31.');
  return text;
}

function selecting(command: Command): Command {
  return command
    .option('--from <date>', 'the first posting date', date)
    .option('--to <date>', 'the last posting date', date)
    .option('--sandbox', 'the book of money that is not real, instead of the live one')
    .addOption(dataOption());
}

export function addJournalCommands(program: Command): void {
  const journal = program.command('journal').description('read the double-entry journal');
  selecting(journal.command('balances').description("show every account's balance"))
    .option('--json', 'print JSON')
    .action(showBalances);
  selecting(journal.command('export').description('write the entries as CSV or for hledger'))
    .addOption(new Option('--format <format>').choices(['csv', 'hledger']).default('csv'))
    .option('--out <file>', 'write this file instead of standard output')
    .action(exportJournal);
}

function selectionOf({ sandbox, from, to }: JournalFlags): Selection {
  return { book: sandbox ? 'sandbox' : 'live', fromDate: from, toDate: to };
}

/** The service may be down, so the command does the projecting unless another process is at it. */
async function catchUp(services: INestApplicationContext): Promise<void> {
  const [{ journalProjection }, { ProjectionRunner, ReadModels }, { EventLog }, { Clock, pause }, { unavailable }] =
    await Promise.all([
      import('#books/journal'),
      import('#core/projections'),
      import('#core/event-log'),
      import('#core/time'),
      import('#core/refusal'),
    ]);
  const log = services.get(EventLog);
  const models = new ReadModels(services.get(ReadModels).db, [journalProjection], log);
  const runner = new ProjectionRunner(models, log, services.get(Clock));
  const target = await log.lastPosition();
  await runner.resetOutdated();
  for (let idle = 0, before = -1; idle < MAX_IDLE_WAITS;) {
    const [{ position } = { position: 0 }] = await models.status();
    if (position >= target) return;
    idle = position === before ? idle + 1 : 0;
    before = position;
    if ((await runner.step()) === 0) await pause(WAIT_FOR_RUNNER_MS);
  }
  throw unavailable('read_model_behind', 'The journal is behind the log, and is not catching up.');
}

function showBalances(flags: JournalFlags & { json?: boolean }): Promise<void> {
  return inDeployment(flags, async (services) => {
    await catchUp(services);
    const balances = await services.get((await import('#books/journal')).Journal).balances(selectionOf(flags));
    const lines = balances.accounts.map(
      ({ code, name, currency, closingMinor }) =>
        `${toDecimal({ amountMinor: closingMinor, currency }).padStart(18)} ${currency}  ${code}  ${name}`,
    );
    print(...(flags.json ? [JSON.stringify(balances)] : lines));
    if (lines.length === 0) sayEmpty(flags);
  });
}

function exportJournal(flags: JournalFlags & { format: ExportFormatName; out?: string }): Promise<void> {
  return inDeployment(flags, async (services) => {
    await catchUp(services);
    const exports = services.get((await import('#books/journal')).JournalExport);
    const { content, entries } = await exports.open(flags.format, selectionOf(flags));
    await (flags.out === undefined
      ? pipeline(content, process.stdout, { end: false })
      : writeWhole(content, flags.out));
    if (entries === 0) sayEmpty(flags);
  });
}

/** A file that stops short would look like a whole one, so it gets its name only at the end. */
async function writeWhole(content: Readable, file: string): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(content, createWriteStream(partial, { mode: 0o600 }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

function sayEmpty({ sandbox }: JournalFlags): void {
  process.stderr.write(`No entries.${sandbox ? '' : ' Sandbox payments are in a book of their own: add --sandbox.'}\n`);
}
