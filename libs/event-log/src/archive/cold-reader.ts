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
    unpack(await fetchPacked(this.store, block)),
  );
  private readonly segments = new Unpacked<Segment>(CACHED_SEGMENT_BYTES, SEGMENTS_AT_ONCE, (segment) =>
    readSegment(this.store, segment),
  );

  constructor(
    readonly catalogue: Catalogue,
    private readonly configured: SegmentStore | undefined,
  ) {}

  get store(): SegmentStore {
    if (!this.configured) throw archiveNotConfigured();
    return this.configured;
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
}

function uncatalogued(stream: string, revision: number): Error {
  return archiveDamaged(`the catalogue does not say where revision ${revision} of ${stream} is`);
}
