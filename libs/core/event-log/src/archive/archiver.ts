import { setImmediate } from 'node:timers/promises';
import { Refusal } from '#core/refusal';
import { pause } from '#core/time';
import { continues, type Head, headAfter, isSameCommit, type StoredCommit } from '../commit.js';
import { archiveDamaged, archiveUnavailable } from './faults.js';
import type { Pruner } from './pruner.js';
import { fetchPacked, type PackedSegment, packSegment, readSegment, type Run, type Segment } from './segment.js';
import type { TieredLog } from './tiered-log.js';

/** A reader of the global order unpacks a segment whole. */
const SEGMENT_CHARACTERS = 8 * 2 ** 20;
const PAGE_COMMITS = 500;
/** On SQLite, appends wait while one batch is removed. */
const PRUNE_COMMITS = 250;

export type IsOld = (commit: StoredCommit) => boolean;

/** Whether `archiveOld` would make a segment. */
export async function hasOldCommits(log: TieredLog, isOld: IsOld): Promise<boolean> {
  const position = (await log.cold.catalogue.lastSegment())?.lastPosition ?? 0;
  return (await gather(log, position, isOld, 1)).length > 0;
}

/**
 * Moves the old start of the log to the archive, and yields each segment when it is done. A segment is written, read
 * back, catalogued and only then pruned, so it is safe to stop anywhere, and for several runs to overlap.
 */
export async function* archiveOld(
  log: TieredLog,
  pruner: Pruner,
  isOld: IsOld,
  segmentCharacters: number = SEGMENT_CHARACTERS,
  beforeMoving?: (streams: readonly Run[]) => Promise<void>,
): AsyncGenerator<Segment> {
  const { catalogue, store } = log.cold;
  for (let done: Segment | undefined; ;) {
    const last = await catalogue.lastSegment();
    if (last && last.name !== done?.name) {
      // The run that wrote the last segment may have died before pruning. Fetching the segment also shows that the store is the one that was used before.
      await fetchPacked(store, last);
      await prune(pruner, last);
    }
    const position = last?.lastPosition ?? 0;
    const commits = await gather(log, position, isOld, segmentCharacters);
    if (commits.length === 0) return;
    requireIntact(position, commits);
    const packed = await packSegment(commits);
    await store.put(packed.segment.name, packed.content).catch((cause: unknown) => {
      throw archiveUnavailable(packed.segment.name, cause);
    });
    await readBack(log, packed, commits);
    // A stream's last run says where its commits in the segment end.
    await beforeMoving?.([...new Map(packed.runs.map((run) => [run.stream, run])).values()]);
    try {
      await pruner.record(packed);
    } catch (error) {
      const wasOvertaken = (await catalogue.lastSegment())?.name !== last?.name;
      if (wasOvertaken) continue;
      throw error;
    }
    await prune(pruner, packed.segment);
    yield (done = packed.segment);
  }
}

/** A commit that precedes an old one is old too, whatever a wrong clock once wrote in it. */
async function gather(log: TieredLog, position: number, isOld: IsOld, characters: number): Promise<StoredCommit[]> {
  const commits: StoredCommit[] = [];
  for (let room = characters; ;) {
    await setImmediate();
    const page = await log.readAll(commits.at(-1)?.position ?? position, PAGE_COMMITS);
    const old = page.slice(0, page.findLastIndex(isOld) + 1);
    if (old.length === 0) return commits;
    for (const commit of old) {
      commits.push(commit);
      if ((room -= commit.body.length) <= 0) return commits;
    }
  }
}

/** Damage is left where it is, for someone to look at. */
function requireIntact(position: number, commits: readonly StoredCommit[]): void {
  const heads = new Map<string, Head>();
  commits.forEach((commit, index) => {
    const head = heads.get(commit.stream) ?? { nextRevision: commit.revision, hash: commit.previousHash };
    if (commit.position !== position + index + 1 || !continues(head, commit)) {
      const fault = `The commit at position ${position + index + 1} is missing or altered, so it cannot be archived.`;
      throw new Refusal('conflict', 'store_damaged', fault);
    }
    heads.set(commit.stream, headAfter(commit));
  });
}

/** Reads a new segment back in both ways that readers will: whole, and a block by its range. */
async function readBack(
  { cold: { store } }: TieredLog,
  { segment, blocks }: PackedSegment,
  commits: readonly StoredCommit[],
): Promise<void> {
  const found = await readSegment(store, segment);
  if (found.length !== commits.length || !commits.every((commit, index) => isSameCommit(commit, found[index])))
    throw archiveDamaged(`segment ${segment.name} does not read back as it was written`);
  for (const block of blocks.slice(-1)) await fetchPacked(store, block);
}

async function prune(pruner: Pruner, { firstPosition, lastPosition }: Segment): Promise<void> {
  for (let first = firstPosition; first <= lastPosition; first += PRUNE_COMMITS) {
    const startedAt = performance.now();
    await pruner.prune(first, Math.min(first + PRUNE_COMMITS - 1, lastPosition));
    // SQLite's writers poll for the lock, and would never find it free between batches that follow at once.
    await pause(performance.now() - startedAt);
  }
}
