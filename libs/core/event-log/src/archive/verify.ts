import { hash } from 'node:crypto';
import { continues, EMPTY_HEAD, type Head, headAfter, isSameCommit, type StoredCommit } from '../commit.js';
import type { ArchiveTotals, Catalogue } from './catalogue.js';
import { archiveDamaged, archiveUnavailable } from './faults.js';
import type { SegmentStore } from './segment-store.js';
import { fetchPacked, type Run, runsOf, type Segment, unpack } from './segment.js';
import type { TieredLog } from './tiered-log.js';

const PAGE_COMMITS = 500;
const STREAMS_AT_ONCE = 200;

type ArchivedHead = Head & { readonly lastRevision: number };

/**
 * Reads every segment afresh, and checks its digest, its place in the catalogue, every hash chain, and that each
 * stream goes on in hot storage. Memory grows with the number of streams.
 */
export async function verifyArchive(log: TieredLog): Promise<Pick<ArchiveTotals, 'segments' | 'commits'>> {
  const heads = new Map<string, ArchivedHead>();
  let [segments, position] = [0, 0];
  for await (const segment of log.cold.catalogue.segments()) {
    const commits = await cataloguedCommits(log.cold.catalogue, segment, await fetchPacked(log.cold.store, segment));
    for (const commit of commits.sort((a, b) => a.position - b.position)) {
      if (commit.position !== ++position) throw archiveDamaged(`it lacks the commit at position ${position}`);
      if (!continues(heads.get(commit.stream) ?? EMPTY_HEAD, commit))
        throw archiveDamaged(`the hash chain is broken at revision ${commit.revision} of ${commit.stream}`);
      heads.set(commit.stream, { ...headAfter(commit), lastRevision: commit.revision });
    }
    if (position !== segment.lastPosition) throw miscatalogued(segment);
    await requireSameWhereHot(log, segment, commits);
    segments++;
  }
  const streams = [...heads];
  for (let start = 0; start < streams.length; start += STREAMS_AT_ONCE)
    await Promise.all(streams.slice(start, start + STREAMS_AT_ONCE).map((entry) => requireJoined(log, ...entry)));
  const [next] = await log.readAll(position, 1);
  if (next && next.position !== position + 1) throw archiveDamaged(`it lacks the commit at position ${position + 1}`);
  return { segments, commits: position };
}

/** Makes `to` hold every segment that the catalogue names. Each is checked before it is written, and after. */
export async function copySegments(catalogue: Catalogue, from: SegmentStore, to: SegmentStore): Promise<void> {
  for await (const segment of catalogue.segments()) {
    const isThere = await fetchPacked(to, segment).then(Boolean, () => false);
    if (isThere) continue;
    const content = await fetchPacked(from, segment);
    await to.put(segment.name, content).catch((cause: unknown) => {
      throw archiveUnavailable(segment.name, cause);
    });
    await fetchPacked(to, segment);
  }
}

/** The commits that a reader finds by way of the catalogue's blocks and runs. */
async function cataloguedCommits(catalogue: Catalogue, segment: Segment, content: Buffer): Promise<StoredCommit[]> {
  const commits: StoredCommit[] = [];
  const runs: Run[] = [];
  for (const { id, name, start, bytes, sha256 } of await catalogue.blocksOfSegment(segment)) {
    const member = content.subarray(start, start + bytes);
    if (name !== segment.name || hash('sha256', member) !== sha256) throw miscatalogued(segment);
    const found = await unpack(member);
    commits.push(...found);
    runs.push(...runsOf(id, found));
  }
  if (!(await catalogue.holdsAll(runs))) throw miscatalogued(segment);
  return commits;
}

/** Heads are in both places, and a reader may get either copy. */
async function requireSameWhereHot(log: TieredLog, segment: Segment, commits: readonly StoredCommit[]): Promise<void> {
  for (let position = segment.firstPosition - 1; position < segment.lastPosition;) {
    const page = await log.readAllHot(position, Math.min(PAGE_COMMITS, segment.lastPosition - position));
    const altered = page.find(
      (hot) =>
        hot.position <= segment.lastPosition && !isSameCommit(hot, commits[hot.position - segment.firstPosition]),
    );
    if (altered) throw archiveDamaged(`hot storage has another commit at position ${altered.position}`);
    position = page.at(-1)?.position ?? Infinity;
  }
}

async function requireJoined(log: TieredLog, stream: string, head: ArchivedHead): Promise<void> {
  const [next] = await log.read(stream, head.nextRevision, 1);
  if (next ? continues(head, next) : (await log.read(stream, head.lastRevision, 1))[0]?.hash === head.hash) return;
  throw archiveDamaged(`hot storage does not go on from revision ${head.nextRevision} of ${stream}`);
}

function miscatalogued({ name }: Segment): Error {
  return archiveDamaged(`the catalogue does not describe segment ${name} as it is`);
}
