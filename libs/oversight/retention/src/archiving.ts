import { z } from 'zod';
import type { WriteOptions } from '#core/database';
import {
  archiveOld,
  type ArchiveTotals,
  EventLog,
  type IsOld,
  openPruner,
  type Segment,
  TieredLog,
} from '#core/event-log';
import { isDatedAhead, parseCommit, type Slice } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { postgresUrl, Settings } from '#core/settings';
import { archiveStoreOf, logUrlOf, requireArchiveStore } from '#core/stores';
import { DAY_MS, toIso } from '#core/time';
import { openFallbackWriter } from './fallback-states.js';

export const archivingEnvironment = z.object({
  ARCHIVE_AFTER_DAYS: z
    .string()
    .trim()
    .regex(/^(\d{1,5}|never)$/, 'must be a whole number of days, or `never`')
    .default('90')
    .transform((days) => (days === 'never' ? Infinity : Number(days))),
  ARCHIVER_URL: postgresUrl.optional(),
});

interface ArchiveStatus extends ArchiveTotals {
  readonly location: string | null;
  /** Null for never. */
  readonly afterDays: number | null;
  readonly unarchivedCommits: number;
  readonly oldestUnarchivedAt: string | null;
}

export function tiered(log: EventLog): TieredLog {
  if (log instanceof TieredLog) return log;
  throw new Refusal(
    'invalid',
    'archive_unsupported',
    'A log in EventStoreDB is not archived: every commit stays there. Archiving needs SQLite or PostgreSQL.',
  );
}

/** Yields each segment once its commits have left hot storage. */
export async function* archive(
  settings: Settings,
  log: TieredLog,
  slices: readonly Slice[],
  now: number,
  options?: WriteOptions,
): AsyncGenerator<Segment> {
  const { ARCHIVER_URL } = settings.parse(archivingEnvironment);
  requireArchiveStore(settings);
  const isEmbedded = settings.values.EVENT_LOG_URL === undefined;
  const pruner = await openPruner((isEmbedded ? undefined : ARCHIVER_URL) ?? logUrlOf(settings));
  const fallback = openFallbackWriter(settings, log, slices, options);
  try {
    yield* archiveOld(log, pruner, isOldAt(settings, now), undefined, (streams) => fallback.save(streams));
  } finally {
    await Promise.all([pruner.close(), fallback.close()]);
  }
}

export async function archiveStatus(settings: Settings, log: TieredLog): Promise<ArchiveStatus> {
  const { ARCHIVE_AFTER_DAYS } = settings.parse(archivingEnvironment);
  const totals = await log.cold.catalogue.totals();
  const [oldest] = await log.readAll(totals.commits, 1);
  return {
    location: archiveStoreOf(settings)?.location ?? null,
    afterDays: Number.isFinite(ARCHIVE_AFTER_DAYS) ? ARCHIVE_AFTER_DAYS : null,
    ...totals,
    unarchivedCommits: (await log.lastPosition()) - totals.commits,
    oldestUnarchivedAt: oldest ? toIso(parseCommit(oldest).context.at) : null,
  };
}

export function isOldAt(settings: Settings, now: number): IsOld {
  const cutoff = now - settings.parse(archivingEnvironment).ARCHIVE_AFTER_DAYS * DAY_MS;
  return (commit) => {
    const { at } = parseCommit(commit).context;
    // One commit from a clock that ran ahead must not hold up all that follow it.
    return at < cutoff || isDatedAhead(at, now + DAY_MS);
  };
}
