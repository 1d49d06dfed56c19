import { Batcher } from '#core/database';
import type { Commit, EventLog } from '#core/event-log';
import { MAX_SKEW_MS, parseCommit } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { type Clock, DAY_MS, MINUTE_MS } from '#core/time';

const MAX_WAITING_FOR_CHECK = 10_000;
/** A commit that lands after a failover may have been decided before it, or by a clock that is a little behind. */
const LANDING_MARGIN_MS = 5 * MINUTE_MS;
/** How far back to compare when the log cannot say where it was cut. */
const UNKNOWN_LOSS_MS = 30 * DAY_MS;
const DATES_PER_READ = 100;
const MAX_DATES_READ = 2_000;

/** A commit that this process has written or read. */
export interface SeenCommit extends Pick<Commit, 'stream' | 'revision' | 'hash'> {
  readonly position: number;
  readonly seenAt: number;
}

/** Remembers how far the log has been, so as to notice when it goes back. That costs an append one comparison. */
export class LogWitness {
  /** A commit that the log once had, and lacked at the last check. */
  lost: SeenCommit | undefined;
  onLoss: (() => void) | undefined;
  newest: SeenCommit | undefined;
  /** What the next check looks for. They are kept apart from `newest`, which a log that regrows would replace. */
  private expected = new Set<SeenCommit>();
  /** Callers share a check that starts after they asked. */
  private readonly checks = new Batcher<undefined, undefined>(async (callers) => {
    await this.look();
    return callers;
  }, MAX_WAITING_FOR_CHECK);

  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  /** A position that had been reached before the append began is either a resent append's, or a sign of loss. */
  noteAppend(commit: Commit, position: number, before: SeenCommit | undefined): Promise<void> | undefined {
    if (before && position <= before.position) return this.check();
    if (position > (this.newest?.position ?? 0)) this.newest = this.seen(commit, position);
    return undefined;
  }

  /** Makes the next check look for a commit: one that an earlier process saw, or the newest when a connection breaks. */
  expect(commit: SeenCommit | undefined = this.newest): void {
    if (commit) this.expected.add(commit);
    this.newest ??= commit;
  }

  check(): Promise<void> {
    return this.checks.add(undefined);
  }

  /** Accepts the log as it is now. */
  reset(): void {
    this.lost = this.newest = undefined;
    this.expected = new Set();
  }

  /** A time up to which the log has lost nothing: that of a commit which it holds, from well before the lost one. */
  async intactUntil({ position, seenAt }: Pick<SeenCommit, 'position' | 'seenAt'>): Promise<number> {
    const end = Math.min(position, await this.log.lastPosition());
    for (let back = 1, after = end; after > 0; back *= 2) {
      after = Math.max(0, end - back);
      // A commit that cannot be read, as in a missing archive, only makes the answer earlier.
      const [commit] = await this.log.readAll(after, 1).catch(() => []);
      const at = commit ? parseCommit(commit).context.at : Infinity;
      if (at < seenAt - LANDING_MARGIN_MS || (commit && after === 0)) return Math.min(at, seenAt);
    }
    return seenAt - UNKNOWN_LOSS_MS;
  }

  /**
   * Now, or the latest date on a commit if that is later. A restore voids by date, and an instance with a faster clock may
   * have dated a grant ahead of this one's. No commit is dated more than the clocks' skew after one that follows it.
   */
  async latestDate(): Promise<number> {
    const [now, end] = [this.clock.now(), await this.log.lastPosition()];
    let [latest, unreadUpTo] = [now, now + MAX_SKEW_MS];
    for (let after = end; after > 0 && latest < unreadUpTo;) {
      if (end - after >= MAX_DATES_READ) return unreadUpTo;
      after = Math.max(0, after - DATES_PER_READ);
      for (const at of await this.datesAfter(after)) {
        latest = Math.max(latest, Math.min(at, now + MAX_SKEW_MS));
        unreadUpTo = Math.min(unreadUpTo, at + MAX_SKEW_MS);
      }
    }
    return latest;
  }

  private async datesAfter(position: number): Promise<number[]> {
    try {
      return (await this.log.readAll(position, DATES_PER_READ)).map((commit) => parseCommit(commit).context.at);
    } catch (error) {
      // Commits in an archive that cannot be read are older than any skew, and one that is not JSON grants nothing.
      if (error instanceof Refusal || error instanceof SyntaxError) return [];
      throw error;
    }
  }

  private async look(): Promise<void> {
    this.expect();
    const { expected, newest } = this;
    const sought = [...expected];
    // Read first, so that a failover between the two reads cannot have the new end accepted unchecked.
    const last = await this.log.lastCommit();
    const held = await Promise.all(sought.map(async (commit) => commit.hash === last?.hash || this.holds(commit)));
    if (expected !== this.expected) return;
    this.lost = sought.findLast((_, index) => !held[index]);
    if (this.lost) this.onLoss?.();
    if (this.lost || !last) return;
    const end = this.seen(last, last.position, sought.find(({ hash }) => hash === last.hash)?.seenAt);
    for (const commit of sought) expected.delete(commit);
    expected.add(end);
    if (this.newest === newest) this.newest = end;
  }

  /** Compares by hash alone, since moving a log to another store may renumber it. */
  private async holds({ stream, revision, hash }: SeenCommit): Promise<boolean> {
    try {
      return (await this.log.read(stream, revision, 1))[0]?.hash === hash;
    } catch (error) {
      // The log has it in an archive that cannot be read just now.
      if (error instanceof Refusal) return true;
      throw error;
    }
  }

  private seen({ stream, revision, hash }: Commit, position: number, seenAt = this.clock.now()): SeenCommit {
    return { stream, revision, hash, position, seenAt };
  }
}
