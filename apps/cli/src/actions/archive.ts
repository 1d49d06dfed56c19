import { type TieredLog, verifyArchive } from '#core/event-log';
import type { Settings } from '#core/settings';
import { type Stores, withStores } from '#core/stores';
import { AccessExpiry, archive, archiveStatus, PaymentExpiry, tiered } from '#oversight/retention';
import { openReadModels } from '#server';
import { inDeployment, print, printReport, type ReportFlags, settingsFrom } from '../deployment.js';

async function withTieredLog<Result>(
  flags: ReportFlags,
  work: (log: TieredLog, settings: Settings, stores: Stores) => Promise<Result>,
): Promise<Result> {
  const settings = await settingsFrom(flags);
  return withStores(settings, (stores) => work(tiered(stores.log), settings, stores));
}

export async function run(flags: ReportFlags): Promise<void> {
  const moved = { segments: 0, commits: 0 };
  await withTieredLog(flags, async (log, settings, stores) => {
    // Opening the read models migrates their tables, for a run that comes before the upgraded service has started.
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

export async function status(flags: ReportFlags): Promise<void> {
  const found = await withTieredLog(flags, (log, settings) => archiveStatus(settings, log));
  const { location, afterDays, commits, bytes, plainBytes, unarchivedCommits, oldestUnarchivedAt } = found;
  const megabytes = (count: number): string => `${(count / 1e6).toFixed(1)} MB`;
  const lines = [
    `Archive       ${location ?? 'not configured'}`,
    `Commits move  ${afterDays === null ? 'never' : `after ${afterDays} days`}`,
    `Archived      ${commits} commits in ${segmentCount(found)}: ${megabytes(bytes)}, from ${megabytes(plainBytes)}`,
    `Not archived  ${unarchivedCommits} commits${oldestUnarchivedAt === null ? '' : `, since ${oldestUnarchivedAt}`}`,
  ];
  printReport(flags, found, lines);
}

export async function verify(flags: ReportFlags): Promise<void> {
  const found = await withTieredLog(flags, verifyArchive);
  if (flags.json) print(JSON.stringify(found));
  else if (found.commits === 0) print('Nothing is archived.');
  else print(`The archive is intact: ${found.commits} commits in ${segmentCount(found)}.`);
}

export async function expiring(flags: ReportFlags): Promise<void> {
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
