import { CommandBus } from '@nestjs/cqrs';
import { filesUnder, itemsOf, type ItemView, LabelItem, LocalModel } from '#access/screening';
import { Configuration } from '#core/ledger';
import { type DeploymentFlags, inDeployment, operator, print, printable } from '../deployment.js';

const PROGRESS_EVERY_MS = 1_000;

interface LabelFlags extends DeploymentFlags {
  readonly prefix: string;
  readonly encoding: string;
  readonly json?: boolean;
}

function describe({ id, label, decidedBy, waiting, findings }: ItemView, note: string | undefined): string {
  const why = waiting ? `waits: ${waiting}` : `by ${decidedBy}`;
  const found = findings.map(({ type, count }) => `${count} ${type}`).join(', ');
  return printable(`${label.padEnd(13)}${id}  (${why}${found && `; ${found}`}) ${note ?? ''}`.trimEnd());
}

export async function labelPath(path: string, flags: LabelFlags): Promise<void> {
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
          const item = await services
            .get(CommandBus)
            .execute(new LabelItem({ id: flags.prefix + id, content }, origin));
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
