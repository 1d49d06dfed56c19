import { LRUCache } from 'lru-cache';
import { Outage } from '#core/database';
import { type Commit, EMPTY_HEAD, type StoredCommit } from './commit.js';
import { type AppendResult, EventLog } from './event-log.js';
import { EventStoreConnection, type LogOffset } from './eventstore-connection.js';
import {
  Assembler,
  damaged,
  endsCommit,
  type NativeEvent,
  placeOf,
  STREAM_PREFIX,
  toNativeEvents,
} from './eventstore-format.js';

const DEFAULT_TIMEOUT_MS = 10_000;
const FIRST_PAGE_EVENTS = 16;
const MAX_PAGE_EVENTS = 1_024;
const MAX_PAGES_PER_CALL = 1_000;
const MAX_BOOKMARKS = 100;

type Bookmark = LogOffset & { readonly id: string };

/**
 * Follows the global order with plain reads of `$all`, not a subscription. A read holds no state on the server, so
 * there is nothing to resubscribe, no checkpoint that can overtake buffered events, and no doubt whether an empty
 * result means the end; and readers at different positions share nothing.
 */
export class EventStoreLog extends EventLog {
  /** For a position, a later event up to which there is nothing of ours, so that polling does not scan it again. */
  private readonly bookmarks = new LRUCache<number, Bookmark>({ max: MAX_BOOKMARKS });
  /** The newest event of any kind when `lastPosition` last ran, and the answer then. */
  private newest: { readonly id: string; readonly answer: number } | undefined;

  private constructor(private readonly connection: EventStoreConnection) {
    super();
  }

  /** Fails at once if the server is unreachable or the user may not read `$all`. */
  static async open(url: string, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<EventStoreLog> {
    const connection = new EventStoreConnection(url, timeoutMs);
    try {
      await connection.read({ before: 'end' }, 1);
    } catch (error) {
      connection.close();
      throw error;
    }
    return new EventStoreLog(connection);
  }

  async append(commits: readonly Commit[]): Promise<AppendResult> {
    const [first] = commits;
    if (!first) return 0;
    const stream = STREAM_PREFIX + first.stream;
    const events = commits.flatMap(toNativeEvents);
    if (!(await this.followsStoredCommit(stream, first))) return 'conflict';

    const result = await this.connection.append(stream, first.revision, events);
    if (result === 'conflict') return result;
    // The server takes a soft-deleted stream for a missing one, and goes on after its old events.
    if (Number(result.nextExpectedRevision) !== first.revision + events.length - 1) throw damaged(stream);
    if (result.position) return Number(result.position.commit);

    // The protocol lets a reply leave the position out.
    const last = (await this.read(first.stream, first.revision, commits.length)).at(-1);
    if (!last || last.hash !== commits.at(-1)?.hash) throw new Outage(`An append to ${stream} cannot be read back`);
    return last.position;
  }

  async read(name: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    const stream = STREAM_PREFIX + name;
    const commits: StoredCommit[] = [];
    const assembler = new Assembler();
    let revision = fromRevision;
    let begun = false;
    for (const size of pageSizes(limit)) {
      const page = await this.connection.read({ stream, revision }, size);
      for (const event of page) {
        if (commits.length === limit) return commits;
        const place = placeOf(event);
        if (!place || event.revision !== revision++ || (place.index === 0 && assembler.midway)) throw damaged(stream);
        begun ||= place.index === 0;
        if (!begun) continue;
        const commit = assembler.add(event);
        if (commit) commits.push(commit);
        else if (!assembler.midway) throw damaged(stream);
      }
      if (commits.length === limit || page.length < size) break;
    }
    if (assembler.midway) throw damaged(stream);
    return commits;
  }

  /** `position` has to be 0 or a commit's: the server cannot start in the middle of a record. */
  async readAll(position: number, limit: number): Promise<StoredCommit[]> {
    const commits: StoredCommit[] = [];
    const assembler = new Assembler();
    let after: LogOffset | undefined = await this.resumePoint(position);
    for (const size of pageSizes(limit)) {
      const page: NativeEvent[] = await this.connection.read({ from: after ?? 'start' }, size);
      // A read includes the event that it starts from.
      for (const event of page.slice(page[0]?.preparePosition === after?.preparePosition ? 1 : 0)) {
        if (commits.length === limit) return commits;
        const commit = assembler.add(event);
        if (commit) commits.push(commit);
        if (commits.length === 0 && !assembler.midway) this.bookmarks.set(position, bookmarkOf(event));
      }
      if (commits.length === limit || page.length < size) break;
      after = page.at(-1);
    }
    return commits;
  }

  async lastPosition(): Promise<number> {
    const known = this.newest;
    let newestId: string | undefined;
    let before: LogOffset | undefined;
    let answer = 0;
    for (const size of pageSizes(1)) {
      const page: NativeEvent[] = await this.connection.read({ before: before ?? 'end' }, size);
      newestId ??= page[0]?.id;
      const found = page.find((event) => endsCommit(event) || event.id === known?.id);
      if (found) answer = found.id === known?.id ? known.answer : found.position;
      if (found || page.length < size) break;
      before = page.at(-1);
    }
    if (newestId !== undefined) this.newest = { id: newestId, answer };
    return answer;
  }

  /** Not every number is a position here, so it is found from the end. Undefined behind many of another application's events. */
  override async lastCommit(): Promise<StoredCommit | undefined> {
    const last = (await this.connection.read({ before: 'end' }, FIRST_PAGE_EVENTS)).find((event) => endsCommit(event));
    if (!last) return undefined;
    const revision = last.revision - (placeOf(last)?.index ?? 0);
    return (await this.read(last.stream.slice(STREAM_PREFIX.length), revision, 1))[0];
  }

  close(): Promise<void> {
    this.connection.close();
    return Promise.resolve();
  }

  /** The server checks only the revision. After a restore from a backup, another commit may end there. */
  private async followsStoredCommit(stream: string, { revision, previousHash }: Commit): Promise<boolean> {
    if (revision === 0) return previousHash === EMPTY_HEAD.hash;
    const [previous] = await this.connection.read({ stream, revision: revision - 1 }, 1);
    return previous !== undefined && endsCommit(previous, previousHash);
  }

  private async resumePoint(position: number): Promise<LogOffset | undefined> {
    const bookmark = this.bookmarks.get(position);
    if (bookmark) {
      // A log restored from a backup may hold something else there, or no record at all.
      const [event] = await this.connection.read({ from: bookmark }, 1).catch((error: unknown) => {
        this.bookmarks.delete(position);
        throw error;
      });
      if (event?.id === bookmark.id) return bookmark;
      this.bookmarks.delete(position);
    }
    return position === 0 ? undefined : { position, preparePosition: position };
  }
}

function bookmarkOf({ id, position, preparePosition }: NativeEvent): Bookmark {
  return { id, position, preparePosition };
}

/** How many events each commit has is not known beforehand, so pages start near the guess and double. */
function* pageSizes(commits: number): Generator<number> {
  for (let page = 0; page < MAX_PAGES_PER_CALL; page++) {
    yield Math.min(Math.max(FIRST_PAGE_EVENTS, commits * 3) * 2 ** page, MAX_PAGE_EVENTS);
  }
  throw new Outage(`Gave up after reading ${MAX_PAGES_PER_CALL} pages of events in one call`);
}
