import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { headAfter, type StoredCommit } from '../commit.js';
import { archiveDamaged, archiveUnavailable } from './faults.js';
import type { ByteRange, SegmentStore } from './segment-store.js';

/** A look-up unpacks one block. Twice gzip's window, beyond which larger ones hardly compress better. */
const BLOCK_CHARACTERS = 64 * 1024;
const UNPACK_CHUNK_BYTES = 256 * 1024;
const POSITION_DIGITS = 15;
const NEWLINE = 0x0a;

/** Compressed commits. */
interface Packed {
  readonly bytes: number;
  readonly plainBytes: number;
  readonly sha256: string;
}

/** Every commit of a stretch of the global order, sorted by stream, in blocks that are gzip members. */
export interface Segment extends Packed {
  readonly name: string;
  readonly firstPosition: number;
  readonly lastPosition: number;
  /** The hash of the commit at `lastPosition`. */
  readonly lastHash: string;
}

export interface Block extends Packed, ByteRange {
  /** The segment's first position plus the block's place in it, which is unique since no block is empty. */
  readonly id: number;
  /** The name of the block's segment. */
  readonly name: string;
}

/** Says that a block holds a stream's commits up to `nextRevision`, from where the stream's run before ends. */
export interface Run {
  readonly stream: string;
  readonly nextRevision: number;
  readonly block: number;
}

export interface PackedSegment {
  readonly segment: Segment;
  readonly blocks: readonly Block[];
  readonly runs: readonly Run[];
  readonly content: Buffer;
}

/** `commits` are in the global order. */
export async function packSegment(commits: readonly StoredCommit[]): Promise<PackedSegment> {
  const [first, last] = [commits[0], commits.at(-1)];
  if (!first || !last) throw new RangeError('A segment cannot be empty');
  const members: Buffer[] = [];
  const blocks: Omit<Block, 'name'>[] = [];
  const runs: Run[] = [];
  let [bytes, plainBytes] = [0, 0];
  for (const group of inBlocks(commits)) {
    const plain = Buffer.from(group.map(linesOf).join(''));
    const member = await promisify(gzip)(plain);
    const id = first.position + blocks.length;
    blocks.push({ id, start: bytes, bytes: member.length, plainBytes: plain.length, sha256: hash('sha256', member) });
    runs.push(...runsOf(id, group));
    members.push(member);
    bytes += member.length;
    plainBytes += plain.length;
  }
  const content = Buffer.concat(members);
  const sha256 = hash('sha256', content);
  // With the digest in the name, neither a rival run nor one after a restore can put other commits in its place.
  const stretch = [first, last].map(({ position }) => String(position).padStart(POSITION_DIGITS, '0')).join('-');
  const name = `${stretch}-${sha256.slice(0, 16)}.jsonl.gz`;
  const place = { firstPosition: first.position, lastPosition: last.position, lastHash: last.hash };
  return {
    segment: { name, ...place, bytes, plainBytes, sha256 },
    blocks: blocks.map((block) => ({ ...block, name })),
    runs,
    content,
  };
}

export function runsOf(block: number, commits: readonly StoredCommit[]): Run[] {
  return commits
    .filter(({ stream }, index) => stream !== commits[index + 1]?.stream)
    .map((last) => ({ stream: last.stream, nextRevision: headAfter(last).nextRevision, block }));
}

/** The bytes that the hot catalogue vouches for, or a refusal. */
export async function fetchPacked(store: SegmentStore, part: Segment | Block): Promise<Buffer> {
  const content = await store.get(part.name, 'start' in part ? part : undefined).catch((cause: unknown) => {
    throw archiveUnavailable(part.name, cause);
  });
  if (!content) throw archiveDamaged(`segment ${part.name} is missing`);
  if (hash('sha256', content) !== part.sha256) throw archiveDamaged(`segment ${part.name} has been altered`);
  return content;
}

/** A block, or a whole segment. By stream, and then by revision. */
export async function unpack(content: Buffer): Promise<StoredCommit[]> {
  const plain = await promisify(gunzip)(content, { chunkSize: UNPACK_CHUNK_BYTES });
  const commits: StoredCommit[] = [];
  for (let start = 0; start < plain.length;) {
    const headerEnd = plain.indexOf(NEWLINE, start);
    const header = JSON.parse(plain.toString('utf8', start, headerEnd)) as Omit<StoredCommit, 'body'>;
    const { position, format, stream, revision, eventCount, previousHash, hash } = header;
    let end = headerEnd;
    for (let line = 0; line <= eventCount && end >= 0; line++) end = plain.indexOf(NEWLINE, end + 1);
    if (end < 0) throw archiveDamaged(`the commit at position ${position} lacks some of its events`);
    const body = plain.toString('utf8', headerEnd + 1, end);
    commits.push({ position, format, stream, revision, eventCount, previousHash, hash, body });
    start = end + 1;
  }
  return commits;
}

/** In the global order. */
export async function readSegment(store: SegmentStore, segment: Segment): Promise<StoredCommit[]> {
  return (await unpack(await fetchPacked(store, segment))).sort((a, b) => a.position - b.position);
}

function linesOf({ position, format, stream, revision, eventCount, previousHash, hash, body }: StoredCommit): string {
  return `${JSON.stringify({ position, format, stream, revision, eventCount, previousHash, hash })}\n${body}\n`;
}

function* inBlocks(commits: readonly StoredCommit[]): Generator<StoredCommit[]> {
  let group: StoredCommit[] = [];
  let characters = 0;
  // The sort is stable, so each stream stays in order.
  for (const commit of commits.toSorted((a, b) => Number(a.stream > b.stream) - Number(a.stream < b.stream))) {
    group.push(commit);
    characters += commit.body.length;
    if (characters < BLOCK_CHARACTERS) continue;
    yield group;
    [group, characters] = [[], 0];
  }
  if (group.length > 0) yield group;
}
