import { setImmediate } from 'node:timers/promises';
import { type Commit, continues, EMPTY_HEAD, hashOf, type Head, headAfter, type StoredCommit } from './commit.js';
import { type EventLog, MAX_APPEND_BYTES } from './event-log.js';

const PAGE_COMMITS = 500;

export interface CopyProgress {
  /** Commits that are verified and in the target, including those that an earlier run put there. */
  readonly verified: number;
  /** Commits that this run wrote. */
  readonly copied: number;
  /** The source's position of the last verified commit. */
  readonly position: number;
}

/** A log that can take the commits of many streams in one transaction, in the order given. */
interface BulkLog {
  appendInOrder(commits: readonly Commit[]): Promise<void>;
}

/**
 * Makes `to` hold what `from` holds, in the same global order. Each page is checked against its hash chains, written
 * and read back. Wherever it stops, `to` is a prefix of `from`, and another run goes on from there.
 */
export async function copyLog(
  from: EventLog,
  to: EventLog,
  onProgress?: (progress: CopyProgress) => void,
): Promise<CopyProgress> {
  const heads = new Map<string, Head>();
  const [source, target] = [new Reader(from), new Reader(to)];
  let progress: CopyProgress = { verified: 0, copied: 0, position: 0 };

  for (let page = await source.take(PAGE_COMMITS); page.length > 0; page = await source.take(PAGE_COMMITS)) {
    verifyChains(heads, page);
    const present = await target.take(page.length);
    expectSame(page.slice(0, present.length), present);
    const missing = page.slice(present.length);
    if (missing.length > 0) {
      await write(to, missing);
      expectSame(missing, await target.take(missing.length));
    }
    progress = {
      verified: progress.verified + page.length,
      copied: progress.copied + missing.length,
      position: source.position,
    };
    onProgress?.(progress);
    // SQLite answers without yielding, and signals and timers should not wait for the whole copy.
    await setImmediate();
  }
  if ((await target.take(1)).length > 0) throw new Error('The target log holds more commits than the source');
  return progress;
}

class Reader {
  position = 0;

  constructor(private readonly log: EventLog) {}

  /** The next `count` commits, or fewer at the end of the log. */
  async take(count: number): Promise<StoredCommit[]> {
    const commits: StoredCommit[] = [];
    while (commits.length < count) {
      const page = await this.log.readAll(this.position, count - commits.length);
      const last = page.at(-1);
      if (!last) break;
      commits.push(...page);
      this.position = last.position;
    }
    return commits;
  }
}

function verifyChains(heads: Map<string, Head>, commits: readonly Commit[]): void {
  for (const commit of commits) {
    if (!continues(heads.get(commit.stream) ?? EMPTY_HEAD, commit)) {
      throw new Error(`The source log's hash chain is broken at ${nameOf(commit)}`);
    }
    heads.set(commit.stream, headAfter(commit));
  }
}

function expectSame(wanted: readonly Commit[], found: readonly Commit[]): void {
  wanted.forEach((commit, index) => {
    const other = found[index];
    if (other?.hash !== commit.hash || hashOf(other) !== commit.hash) {
      throw new Error(`The target log is not a prefix of the source: they differ at the source's ${nameOf(commit)}`);
    }
  });
}

/** A conflict needs no handling here, since reading back shows it. */
async function write(log: EventLog & Partial<BulkLog>, commits: readonly Commit[]): Promise<void> {
  if (log.appendInOrder) return log.appendInOrder(commits);
  // Appends that are in flight together may land in any order.
  for (const run of runsOf(commits)) if ((await log.append(run)) === 'conflict') return;
}

/** Neighbours of one stream, in appends that leave ample room for what a store adds to each commit. */
function runsOf(commits: readonly Commit[]): Commit[][] {
  const runs: Commit[][] = [];
  let bytes = 0;
  for (const commit of commits) {
    const [run, size] = [runs.at(-1), Buffer.byteLength(commit.body)];
    bytes += size;
    if (run?.[0]?.stream === commit.stream && bytes <= MAX_APPEND_BYTES / 4) run.push(commit);
    else {
      runs.push([commit]);
      bytes = size;
    }
  }
  return runs;
}

function nameOf({ stream, revision }: Commit): string {
  return `revision ${revision} of ${stream}`;
}
