import { type Command, InvalidArgumentError } from 'commander';
import type { ItemView } from '#access/screening';
import { dataOption, type DeploymentFlags, inDeployment, operator, print, printable } from '../deployment.js';

const PROGRESS_EVERY_MS = 1_000;

interface LabelFlags extends DeploymentFlags {
  readonly prefix: string;
  readonly encoding: string;
  readonly json?: boolean;
}

function encodingNamed(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new InvalidArgumentError('Name an encoding such as utf-8, gbk or utf-16le.');
  }
}

function describe({ id, label, decidedBy, waiting, findings }: ItemView, note: string | undefined): string {
  const why = waiting ? `waits: ${waiting}` : `by ${decidedBy}`;
  const found = findings.map(({ type, count }) => `${count} ${type}`).join(', ');
  return printable(`${label.padEnd(13)}${id}  (${why}${found && `; ${found}`}) ${note ?? ''}`.trimEnd());
}

async function labelPath(path: string, flags: LabelFlags): Promise<void> {
  const { filesUnder, itemsOf, Labels, LocalModel } = await import('#access/screening');
  const { Configuration } = await import('#core/ledger');
  const files = await filesUnder(path);
  const origin = await operator();
  await inDeployment(flags, async (services) => {
    await services.get(LocalModel).start();
    const counts = { files: 0, items: 0, unchanged: 0, waiting: 0 };
    const report = (): boolean =>
      process.stderr.write(
        `${counts.files} of ${files.length} files: ${counts.items} items, ${counts.unchanged} unchanged, ${counts.waiting} waiting for a reviewer\n`,
      );
    const progress = setInterval(report, PROGRESS_EVERY_MS);
    try {
      for (const file of files) {
        for (const { id, content, note } of await itemsOf(file, flags.encoding)) {
          // Nothing follows the configuration in the background here, and a scan can take hours.
          await services.get(Configuration).refresh();
          const item = await services.get(Labels).label(flags.prefix + id, content, origin);
          counts.items++;
          counts.unchanged += Number(item.unchanged);
          counts.waiting += Number(item.waiting !== undefined);
          print(flags.json ? JSON.stringify({ ...item, note }) : describe(item, note));
        }
        counts.files++;
      }
    } finally {
      clearInterval(progress);
      report();
    }
  });
}

export function addLabelCommand(program: Command): void {
  program
    .command('label')
    .description('label the files of a folder, or the columns of a table; run it again to resume')
    .argument('<path>', 'a folder, a text file, a CSV or TSV file, or an SQLite database')
    .addOption(dataOption())
    .option('--prefix <text>', "put before each item's id, to tell one folder's files from another's", '')
    .option('--encoding <name>', 'of the text files', encodingNamed, 'utf-8')
    .option('--json', 'print one JSON object for each item')
    .action(labelPath);
}
