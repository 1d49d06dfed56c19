import type { Commit, StoredCommit } from './commit.js';

/** Below the smallest limit of any store, which is EventStoreDB's default of 1 MiB an append. */
export const MAX_APPEND_BYTES = 768 * 1024;

/** The position of the last commit (0 if there was none), or a conflict when the stream does not end where the first one expects. */
export type AppendResult = number | 'conflict';

/** An append-only store of commits. Every method settles in bounded time. */
export abstract class EventLog {
  /**
   * Appends consecutive commits of one stream, all or none, and resolves once they are synced.
   * A rejection means that the outcome is unknown. Sending the same commits again is always safe: if they
   * landed, the result is the same as it was, even when the stream has grown since.
   */
  abstract append(commits: readonly Commit[]): Promise<AppendResult>;

  /**
   * Up to `limit` whole commits of a stream whose first revision is at least `fromRevision`, in order, including
   * every one acknowledged before the call. Fewer than `limit` means that the stream ends there.
   */
  abstract read(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]>;

  /**
   * Up to `limit` whole commits that follow `position` (0 for the start) in the global order. A commit never
   * appears behind one that has been returned. An empty result means that there is nothing more for now.
   */
  abstract readAll(position: number, limit: number): Promise<StoredCommit[]>;

  /** The position of the newest commit, or 0. */
  abstract lastPosition(): Promise<number>;

  /** The newest commit, or one that was the newest a moment ago. */
  async lastCommit(): Promise<StoredCommit | undefined> {
    return (await this.readAll(Math.max(0, (await this.lastPosition()) - 1), 1))[0];
  }

  /** Rejects, with the cause, when the store is read-only or out of room. It adds nothing. Not every store can tell. */
  checkWritable?(): Promise<void>;

  abstract close(): Promise<void>;
}

const PAGE_COMMITS = 500;

/** A stream's commits that start from `fromRevision` through `lastRevision`, or to its end, a page at a time. */
export async function* streamPages(
  log: EventLog,
  stream: string,
  fromRevision = 0,
  lastRevision: number = Infinity,
): AsyncGenerator<StoredCommit[]> {
  for (let from = fromRevision; from <= lastRevision;) {
    const limit = Math.min(PAGE_COMMITS, lastRevision - from + 1);
    const page = (await log.read(stream, from, limit)).filter(({ revision }) => revision <= lastRevision);
    const last = page.at(-1);
    if (!last) return;
    yield page;
    if (page.length < limit) return;
    from = last.revision + last.eventCount;
    // SQLite answers without ever leaving the thread, which may have requests to serve.
    await new Promise((resolve) => setImmediate(resolve));
  }
}

/** The commits of every stream after a position, in the log's order, a page at a time. */
export async function* logPages(log: EventLog, afterPosition = 0): AsyncGenerator<StoredCommit[]> {
  for (let position: number | undefined = afterPosition; position !== undefined;) {
    const page: StoredCommit[] = await log.readAll(position, PAGE_COMMITS);
    if (page.length > 0) yield page;
    position = page.at(-1)?.position;
  }
}
