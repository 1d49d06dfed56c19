import { join } from 'node:path';
import { BUNDLE_FILES } from './bundle-writer.js';
import { type Checkpoint, notExtended } from './checkpoint.js';
import {
  brokenChain,
  endAfter,
  follows,
  laterHeaders,
  readCommit,
  type ReadCommit,
  STREAM_START,
  type StreamEnd,
} from './commit-reader.js';
import { Fault, faultAt } from './fault.js';
import { Lines } from './files.js';
import { Frontier, HASH_PATTERN, leafHash } from './merkle.js';

export interface Counts {
  readonly commits: number;
  readonly events: number;
  readonly streams: number;
}

/** The signed root vouches for the list of leaves, and that list then tells exactly which commit is wrong. */
export function verifyLog(folder: string, signed: Checkpoint, held: readonly Checkpoint[]): Counts {
  const leavesFile = join(folder, BUNDLE_FILES.leaves);
  const roots = Lines.read(leavesFile, (leaves) => rootsAt(leaves, signed.size, held));
  const counts = Lines.read(join(folder, BUNDLE_FILES.commits), (lines) => {
    if (roots.get(signed.size) === signed.root)
      return Lines.read(leavesFile, (leaves) => checkCommits(lines, signed.size, { leaves, leavesFile }));
    // The streams' own chains may still show where.
    checkCommits(lines, signed.size);
    throw new Fault(
      'root_mismatch',
      `${BUNDLE_FILES.leaves} does not give the signed root: it was changed, alone or along with the commits.`,
    );
  });
  let agreed = 0;
  for (const earlier of held.toSorted((a, b) => a.size - b.size)) {
    if (roots.get(earlier.size) !== earlier.root) throw notExtended(earlier, signed, agreed);
    agreed = earlier.size;
  }
  return counts;
}

function nextLeaf(leaves: Lines): string {
  return leaves.take()?.toString('latin1') ?? '';
}

/** The roots at `size` and at the sizes of `held`. None unless the file holds exactly `size` hashes. */
function rootsAt(leaves: Lines, size: number, held: readonly Checkpoint[]): Map<number, string> {
  const wanted = new Set([size, ...held.map((earlier) => earlier.size)]);
  const roots = new Map<number, string>();
  const frontier = new Frontier();
  while (frontier.size < size) {
    const hash = nextLeaf(leaves);
    if (!HASH_PATTERN.test(hash)) return new Map();
    frontier.add(leafHash(hash));
    if (wanted.has(frontier.size)) roots.set(frontier.size, frontier.root);
  }
  return leaves.isAtEnd ? roots : new Map<number, string>();
}

function checkCommits(lines: Lines, size: number, trusted?: { leaves: Lines; leavesFile: string }): Counts {
  const ends = new Map<string, StreamEnd>();
  let events = 0;
  for (let index = 0; index < size; index++) {
    if (lines.isAtEnd) {
      const message = `The tail was cut: the checkpoint covers ${size} commits, and commit ${index} is the first one missing.`;
      throw new Fault('tail_cut', message, { index, line: lines.line });
    }
    const commit = readCommit(lines, index);
    const { header, place } = commit;
    if (trusted) {
      const expected = nextLeaf(trusted.leaves);
      if (header.hash !== expected) throw misplaced(commit, expected, lines, trusted.leavesFile);
    }
    const end = ends.get(header.stream) ?? STREAM_START;
    if (!follows(end, header)) throw brokenChain(end, commit, lines);
    if (header.index !== index || header.proof) throw faultAt('commit_changed', place, 'has a changed header');
    ends.set(header.stream, endAfter(header));
    events += header.eventCount;
  }
  if (lines.isAtEnd) return { commits: size, events, streams: ends.size };
  throw faultAt('commit_inserted', { index: size, line: lines.line }, 'was added after the last one that is signed');
}

/** Says why a commit that is sound in itself stands where the one with the `expected` hash should. */
function misplaced({ header, place }: ReadCommit, expected: string, lines: Lines, leavesFile: string): Fault {
  const { index = 0, line } = place;
  const belongsAt = Lines.read(leavesFile, (leaves) => {
    for (let at = 0, hash = nextLeaf(leaves); hash !== ''; at++, hash = nextLeaf(leaves))
      if (hash === header.hash) return at;
    return -1;
  });
  const later = new Set<string>();
  for (const { hash } of laterHeaders(lines)) if (hash === expected || hash === header.hash) later.add(hash);

  if (belongsAt > index && !later.has(header.hash)) {
    return later.has(expected)
      ? faultAt('commit_reordered', place, `is out of order: it was signed as commit ${belongsAt}`)
      : faultAt('commit_dropped', { index, line }, `was dropped: its hash is ${expected}`);
  }
  return later.has(expected)
    ? faultAt('commit_inserted', place, 'was inserted')
    : faultAt('commit_changed', place, 'was changed, and its hash with it');
}
