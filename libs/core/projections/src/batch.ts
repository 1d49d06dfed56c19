import type { Database } from '#core/database';
import { type CommitRef, type EventLog, isInLog } from '#core/event-log';
import { type Clock, pause } from '#core/time';
import { parseCommit, type RecordedCommit } from '#core/ledger';
import type { Checkpoint, CheckpointTables, Lease } from './checkpoints.js';
import { eraAfter, inserterFor } from './large-table.js';
import type { Projection } from './projection.js';

/** A page is small enough to stay in the processor's cache from one projection to the next, and to be garbage before a collection. */
const PAGE_COMMITS = 500;
/** How long a batch may stay open for each commit in it. Under a light load, it thus closes at once. */
const LINGER_MS_PER_COMMIT = 1;
const LINGER_POLL_MS = 30;

export interface Member {
  readonly projection: Projection;
  readonly checkpoint: Checkpoint;
}

export interface Bounds {
  /** The last position that the batch may take. */
  readonly until: number;
  /** After this long, it takes no further page. */
  readonly maxMs: number;
  /** Whether to wait for commits that are still arriving. */
  readonly lingers: boolean;
}

/** Undefined when the log no longer holds the `last` commit. */
export async function pageAfter(log: EventLog, last: CommitRef, until: number): Promise<RecordedCommit[] | undefined> {
  // EventStoreDB fails a read from a position that is none of its own, as after a restore or a copy.
  const [page] = await Promise.allSettled([log.readAll(last.position, PAGE_COMMITS)]);
  if (!(await isInLog(log, last))) return undefined;
  if (page.status === 'rejected') throw page.reason;
  return page.value.filter(({ position }) => position <= until).map(parseCommit);
}

/**
 * One transaction of the projections that stand at the same checkpoint. It takes the log a page at a time, but writes
 * each page of an index only once, when it commits. So the busier the log, the less a commit costs.
 */
export class Batch {
  last: CommitRef;
  applied = 0;
  /** The member whose work is under way, and so to blame for an error. */
  current: Member | undefined;
  private readonly startedAt: number;

  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
    private readonly from: Checkpoint,
    private readonly bounds: Bounds,
  ) {
    this.last = from;
    this.startedAt = clock.now();
  }

  /** `lease` is written with the new checkpoints. A member whose checkpoint has changed meanwhile is left out. */
  async apply(db: Database, members: readonly Member[], first: RecordedCommit[], lease: () => Lease): Promise<void> {
    const checkpoints = db.tables<CheckpointTables>().updateTable('checkpoints');
    const held: Member[] = [];
    for (const member of members) {
      const { name, version, position, hash } = member.checkpoint;
      // The lease only saves effort. This comparison is what keeps a stalled runner from applying a batch twice.
      const unmoved = checkpoints.set({ position }).where((eb) => eb.and({ name, version, position, hash }));
      if ((await unmoved.executeTakeFirstOrThrow()).numUpdatedRows === 1n) held.push(member);
    }
    if (held.length === 0) return;

    const era = eraAfter(this.from.commits);
    const insert = inserterFor(db, era);
    for (let page = first; page.length > 0; page = await this.nextPage(page.length === PAGE_COMMITS)) {
      for (this.current of held) await this.current.projection.apply(db, page, insert);
      this.current = undefined;
      this.last = page.at(-1)?.stored ?? this.last;
      this.applied += page.length;
      if (eraAfter(this.from.commits + this.applied) > era) break;
    }
    const { position, stream, revision, hash } = this.last;
    const names = held.map(({ projection }) => projection.name);
    await checkpoints
      .set({ position, stream, revision, hash, commits: this.from.commits + this.applied, ...lease() })
      .where('name', 'in', names)
      .execute();
  }

  /** Empty when the batch should end. The next batch meets, and reports, any trouble with the log. */
  private async nextPage(isBehind: boolean): Promise<RecordedCommit[]> {
    try {
      const goesOn = isBehind ? !this.hasLasted(this.bounds.maxMs) : await this.awaitMore();
      return (goesOn && (await pageAfter(this.log, this.last, this.bounds.until))) || [];
    } catch {
      return [];
    }
  }

  /** Waits until a page has gathered, the log goes quiet or the time is up. True if there is then more to take. */
  private async awaitMore(): Promise<boolean> {
    const lingerMs = Math.min(this.applied * LINGER_MS_PER_COMMIT, this.bounds.maxMs) - LINGER_POLL_MS;
    let newest = this.last.position;
    while (this.bounds.lingers && newest < this.last.position + PAGE_COMMITS && !this.hasLasted(lingerMs)) {
      await pause(LINGER_POLL_MS);
      const before = newest;
      newest = await this.log.lastPosition();
      if (newest === before) break;
    }
    return newest > this.last.position;
  }

  /** A clock that was set back also ends the batch. */
  private hasLasted(ms: number): boolean {
    return Math.abs(this.clock.now() - this.startedAt) >= ms;
  }
}
