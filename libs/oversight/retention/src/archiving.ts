import { Injectable, Logger } from '@nestjs/common';
import { z } from 'zod';
import type { WriteOptions } from '#core/database';
import {
  archiveOld,
  type ArchiveTotals,
  EventLog,
  hasOldCommits,
  type IsOld,
  openPruner,
  type Segment,
  TieredLog,
} from '#core/event-log';
import type { Job, JobResult } from '#core/jobs';
import { isDatedAhead, KeyIndex, parseCommit, type Slice } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { postgresUrl, Settings } from '#core/settings';
import { archiveStoreOf, logUrlOf, requireArchiveStore } from '#core/stores';
import { Clock, DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '#core/time';
import { openFallbackWriter } from './fallback-states.js';

/** Short enough for a shutdown to wait for, and it leaves most of each minute to requests. */
const JOB_TURN_MS = 10 * SECOND_MS;

export const archivingEnvironment = z.object({
  ARCHIVE_AFTER_DAYS: z
    .string()
    .trim()
    .regex(/^(\d{1,5}|never)$/, 'must be a whole number of days, or `never`')
    .default('90')
    .transform((days) => (days === 'never' ? Infinity : Number(days))),
  ARCHIVER_URL: postgresUrl.optional(),
});

export interface ArchiveStatus extends ArchiveTotals {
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

/** Embedded only. In a cluster no instance has the right to prune, and `countersign archive run` is scheduled apart. */
@Injectable()
export class ArchiveJob implements Job {
  readonly name = 'archive';
  readonly everyMs = MINUTE_MS;
  readonly callsProvider = false;
  private readonly logger = new Logger(ArchiveJob.name);

  constructor(
    private readonly settings: Settings,
    private readonly log: EventLog,
    private readonly index: KeyIndex,
    private readonly clock: Clock,
  ) {
    settings.parse(archivingEnvironment);
  }

  async *due(now: number): AsyncIterable<string> {
    if (this.settings.values.EVENT_LOG_URL !== undefined || !(this.log instanceof TieredLog)) return;
    if (await hasOldCommits(this.log, isOldAt(this.settings, startOfDay(now)))) yield 'log';
  }

  async run(): Promise<JobResult> {
    const deadline = performance.now() + JOB_TURN_MS;
    const now = startOfDay(this.clock.now());
    const segments = archive(this.settings, tiered(this.log), this.index.slices, now, { offThread: true });
    for await (const { name } of segments) {
      this.logger.log(`Archived ${name}`);
      if (performance.now() > deadline) break;
    }
    return 'done';
  }
}

function isOldAt(settings: Settings, now: number): IsOld {
  const cutoff = now - settings.parse(archivingEnvironment).ARCHIVE_AFTER_DAYS * DAY_MS;
  return (commit) => {
    const { at } = parseCommit(commit).context;
    // One commit from a clock that ran ahead must not hold up all that follow it.
    return at < cutoff || isDatedAhead(at, now + DAY_MS);
  };
}

/** So that a quiet log gets a segment a day, and not one a minute. */
function startOfDay(now: number): number {
  return now - (now % DAY_MS);
}
