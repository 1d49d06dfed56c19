import type { Command } from 'commander';
import type { TieredLog } from '#core/event-log';
import type { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import { dataOption, type DeploymentFlags, inDeployment, print, settingsFrom } from '../deployment.js';

type Flags = DeploymentFlags & { readonly json?: boolean };

export function addArchiveCommands(program: Command): void {
  const archive = program.command('archive').description('move old commits to compressed segments, and check them');
  for (const [name, description, action] of [
    ['run', 'archive the commits that are older than ARCHIVE_AFTER_DAYS, while the service runs or not', run],
    ['status', 'show how much is archived, and where', status],
    ['verify', 'read every segment, and check it against the catalogue and the hash chains', verify],
    ['expiring', 'list the users whose records the KEEP_… settings would expire now, and change nothing', expiring],
  ] as const) {
    archive
      .command(name)
      .description(description)
      .addOption(dataOption())
      .option('--json', 'print JSON')
      .action(action);
  }
}

async function withLog<Result>(
  flags: Flags,
  work: (log: TieredLog, settings: Settings, stores: Stores) => Promise<Result>,
): Promise<Result> {
  const [{ tiered }, { withStores }] = await Promise.all([import('#oversight/retention'), import('#core/stores')]);
  const settings = await settingsFrom(flags);
  return withStores(settings, (stores) => work(tiered(stores.log), settings, stores));
}

async function run(flags: Flags): Promise<void> {
  const [{ archive }, { openReadModels }] = await Promise.all([import('#oversight/retention'), import('#server')]);
  const moved = { segments: 0, commits: 0 };
  await withLog(flags, async (log, settings, stores) => {
    // It brings their tables up to date, for a run that comes before the upgraded service has started.
    const { index } = await openReadModels(stores);
    for await (const { name, firstPosition, lastPosition } of archive(settings, log, index.slices, Date.now())) {
      moved.segments++;
      moved.commits += lastPosition - firstPosition + 1;
      if (!flags.json) print(name);
    }
  });
  if (flags.json) print(JSON.stringify(moved));
  else if (moved.commits === 0) print('No commit is due to be archived.');
  else print(`Archived and verified ${moved.commits} commits in ${segmentCount(moved)}.`);
}

async function status(flags: Flags): Promise<void> {
  const { archiveStatus } = await import('#oversight/retention');
  const found = await withLog(flags, (log, settings) => archiveStatus(settings, log));
  const { location, afterDays, commits, bytes, plainBytes, unarchivedCommits, oldestUnarchivedAt } = found;
  const megabytes = (count: number): string => `${(count / 1e6).toFixed(1)} MB`;
  const lines = [
    `Archive       ${location ?? 'not configured'}`,
    `Commits move  ${afterDays === null ? 'never' : `after ${afterDays} days`}`,
    `Archived      ${commits} commits in ${segmentCount(found)}: ${megabytes(bytes)}, from ${megabytes(plainBytes)}`,
    `Not archived  ${unarchivedCommits} commits${oldestUnarchivedAt === null ? '' : `, since ${oldestUnarchivedAt}`}`,
  ];
  print(...(flags.json ? [JSON.stringify(found)] : lines));
}

async function verify(flags: Flags): Promise<void> {
  const { verifyArchive } = await import('#core/event-log');
  const found = await withLog(flags, verifyArchive);
  if (flags.json) print(JSON.stringify(found));
  else if (found.commits === 0) print('Nothing is archived.');
  else print(`The archive is intact: ${found.commits} commits in ${segmentCount(found)}.`);
}

async function expiring(flags: Flags): Promise<void> {
  const { AccessExpiry, PaymentExpiry } = await import('#oversight/retention');
  const items: { pseudonym: string; records: string }[] = [];
  await inDeployment(flags, async (services) => {
    for (const [records, job] of [
      ['access', services.get(AccessExpiry)],
      ['all', services.get(PaymentExpiry)],
    ] as const)
      for await (const pseudonym of job.due(Date.now())) items.push({ pseudonym, records });
  });
  if (flags.json) print(JSON.stringify({ items }));
  else if (items.length === 0) print('No record is due to expire.');
  else for (const { pseudonym, records } of items) print(`${pseudonym}  ${records} records`);
}

function segmentCount({ segments }: { segments: number }): string {
  return `${segments} segment${segments === 1 ? '' : 's'}`;
}
