import type { Command } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const action = lazyActions(() => import('../actions/archive.js'));

export function addArchiveCommands(program: Command): void {
  const archive = program.command('archive').description('move old commits to compressed segments, and check them');
  for (const [name, description] of [
    ['run', 'archive the commits that are older than ARCHIVE_AFTER_DAYS, while the service runs or not'],
    ['status', 'show how much is archived, and where'],
    ['verify', 'read every segment, and check it against the catalogue and the hash chains'],
    ['expiring', 'list the users whose records the KEEP_… settings would expire now, and change nothing'],
  ] as const) {
    archive
      .command(name)
      .description(description)
      .addOption(dataOption())
      .option('--json', 'print JSON')
      .action(action(name));
  }
}
