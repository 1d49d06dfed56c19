import { Injectable, Logger } from '@nestjs/common';
import { EventLog, hasOldCommits, TieredLog } from '#core/event-log';
import type { Job, JobResult } from '#core/jobs';
import { KeyIndex } from '#core/ledger';
import { Settings } from '#core/settings';
import { Clock, DAY_MS, MINUTE_MS, SECOND_MS } from '#core/time';
import { archive, archivingEnvironment, isOldAt, tiered } from '../archiving.js';

/** One run is short enough for a shutdown to wait for, and leaves most of each minute to requests. */
const JOB_TURN_MS = 10 * SECOND_MS;

/** Archives an embedded log. In a cluster no instance may prune, and `countersign archive run` is scheduled apart. */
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

/** Cutting at midnight means that a quiet log gets a segment a day, and not one a minute. */
function startOfDay(now: number): number {
  return now - (now % DAY_MS);
}
