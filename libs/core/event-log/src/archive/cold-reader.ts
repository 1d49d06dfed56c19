import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { headAfter, type StoredCommit } from '../commit.js';
import type { Catalogue } from './catalogue.js';
import { archiveDamaged, archiveNotConfigured } from './faults.js';
import type { SegmentStore } from './segment-store.js';
import { type Block, fetchPacked, readSegment, type Segment, unpack } from './segment.js';

/** Apart, so that a rebuild does not push out the blocks that requests are using. */
const CACHED_BLOCK_BYTES = 16 * 2 ** 20;
const CACHED_SEGMENT_BYTES = 48 * 2 ** 20;
const BLOCKS_AT_ONCE = 16;
const SEGMENTS_AT_ONCE = 2;
const SEGMENTS_PER_CHECK = 16;
const MAX_REMEMBERED_FAILURES = 16;
/** After a fetch that took this long to fail, reads are refused at once for as long, so that a freeze does not wait again. */
const SLOW_FAILURE_MS = 10_000;

/** Unpacked commits by the digest of their bytes. Callers that want the same share one fetch. */
class Unpacked<Part extends Block | Segment> {
  private readonly cache;
  private readonly inTurn;

  constructor(
    maxBytes: number,
    atOnce: number,
    private readonly load: (part: Part) => Promise<StoredCommit[]>,
  ) {
    this.cache = new LRUCache<string, Promise<readonly StoredCommit[]>>({ maxSize: maxBytes });
    this.inTurn = pLimit(atOnce);
  }

  get(part: Part): Promise<readonly StoredCommit[]> {
    let commits = this.cache.get(part.sha256);
    if (!commits) {
      commits = this.inTurn(this.load, part);
      this.cache.set(part.sha256, commits, { size: part.plainBytes });
      commits.catch(() => this.cache.delete(part.sha256));
    }
    return commits;
  }
}

/** Reads what the catalogue says is archived. It gives all of what was asked for, or refuses. */
export class ColdReader {
  private readonly blocks = new Unpacked<Block>(CACHED_BLOCK_BYTES, BLOCKS_AT_ONCE, async (block) =>
    unpack(await this.watched(block, () => fetchPacked(this.store, block))),
  );
  private readonly segments = new Unpacked<Segment>(CACHED_SEGMENT_BYTES, SEGMENTS_AT_ONCE, (segment) =>
    this.watched(segment, () => readSegment(this.store, segment)),
  );
  /** By digest, until a fetch of it succeeds. */
  private readonly failed = new LRUCache<string, Block | Segment>({ max: MAX_REMEMBERED_FAILURES });
  private slowFailure: { readonly error: unknown; readonly until: number } | undefined;
  /** The position after which the next check goes on. */
  private checkedThrough = 0;

  constructor(
    readonly catalogue: Catalogue,
    private readonly configured: SegmentStore | undefined,
  ) {}

  get store(): SegmentStore {
    if (!this.configured) throw archiveNotConfigured();
    return this.configured;
  }

  /** Rejects when commits are archived and this process has not been told where. */
  async requireConfigured(): Promise<void> {
    if (!this.configured && (await this.catalogue.lastSegment())) throw archiveNotConfigured();
  }

  /** Up to `limit` archived commits of a stream, from `fromRevision` to just before `next`. */
  async before(next: StoredCommit, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    const { stream } = next;
    // One more, since the first may hold only the commit that `fromRevision` is in the middle of.
    const blocks = await this.catalogue.blocksOfStream(stream, fromRevision, Math.min(limit, next.revision) + 1);
    // Then `fromRevision` is in the middle of a hot commit, unless it is the stream's start.
    if (blocks.length === 0 && fromRevision > 0) return [];
    const commits: StoredCommit[] = [];
    let reached = fromRevision;
    // Most look-ups need one block. A long history needs many, and should not wait for them in turn.
    for (let wave = 1; blocks.length > 0; wave = Math.min(2 * wave, BLOCKS_AT_ONCE)) {
      for (const commit of (await Promise.all(blocks.splice(0, wave).map((block) => this.blocks.get(block)))).flat()) {
        const { nextRevision } = headAfter(commit);
        if (commit.stream !== stream || nextRevision <= reached) continue;
        if (commit.revision > reached) throw uncatalogued(stream, reached);
        if (commit.revision >= fromRevision) commits.push(commit);
        reached = nextRevision;
        if (commits.length === limit || reached === next.revision) return commits;
      }
    }
    throw uncatalogued(stream, reached);
  }

  /** Up to `limit` commits that follow `position`, from one segment. Empty when the archive ends there. */
  async after(position: number, limit: number): Promise<StoredCommit[]> {
    const [segment] = await this.catalogue.segmentsAfter(position, 1);
    if (!segment) return [];
    const start = position + 1 - segment.firstPosition;
    if (start < 0) throw archiveDamaged(`the catalogue has no segment for position ${position + 1}`);
    return (await this.segments.get(segment)).slice(start, start + limit);
  }

  /**
   * Rejects with a fault of the archive, if a sample shows one. It fetches afresh whatever has failed, and the last
   * block of the newest segment and of a few others in turn.
   */
  async check(): Promise<void> {
    const newest = await this.catalogue.lastSegment();
    if (!newest) return;
    const some = await this.catalogue.segmentsAfter(this.checkedThrough, SEGMENTS_PER_CHECK);
    const older = some.filter(({ name }) => name !== newest.name);
    this.checkedThrough = older[SEGMENTS_PER_CHECK - 1]?.lastPosition ?? 0;
    const blocks = await Promise.all([newest, ...older].map((segment) => this.catalogue.blocksOfSegment(segment)));
    const parts = [...this.failed.values(), ...blocks.flatMap((own) => own.slice(-1))];
    await Promise.all(parts.map((part) => this.watched(part, () => fetchPacked(this.store, part))));
  }

  private async watched<Result>(part: Block | Segment, fetch: () => Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    if (this.slowFailure && startedAt < this.slowFailure.until) throw this.slowFailure.error;
    try {
      const result = await fetch();
      this.failed.delete(part.sha256);
      return result;
    } catch (error) {
      const now = performance.now();
      if (now - startedAt >= SLOW_FAILURE_MS) this.slowFailure = { error, until: now + SLOW_FAILURE_MS };
      this.failed.set(part.sha256, part);
      throw error;
    }
  }
}

function uncatalogued(stream: string, revision: number): Error {
  return archiveDamaged(`the catalogue does not say where revision ${revision} of ${stream} is`);
}
