import { type EntryHeader, hasItsHash, parseHeader } from './entry.js';
import { faultAt, type Place } from './fault.js';
import type { Lines } from './files.js';

export interface StreamEnd {
  readonly nextRevision: number;
  readonly hash: string;
}

export const STREAM_START: StreamEnd = { nextRevision: 0, hash: '0'.repeat(64) };

/** A commit whose bytes match its own hash. */
export interface ReadCommit {
  readonly header: EntryHeader;
  readonly place: Place;
}

/** `index` is the place that the commit should have, where the file's order alone says so. */
export function readCommit(lines: Lines, index?: number): ReadCommit {
  const { line } = lines;
  const text = lines.take();
  const header = parseHeader(text);
  if (!header) throw faultAt('commit_changed', { index, line }, `was changed: ${whyNoHeader(text)}`);
  const place = { index: index ?? header.index, stream: header.stream, revision: header.revision, line };
  const body = lines.take(1 + header.eventCount);
  if (!body) throw faultAt('commit_changed', place, 'was changed or cut short: its last line is missing or unfinished');
  if (!hasItsHash(header, body)) throw faultAt('commit_changed', place, 'was changed: it does not match its hash');
  return { header, place };
}

function whyNoHeader(line: Buffer | undefined): string {
  return line && parseHeader(Buffer.from(line.toString().trim()))
    ? 'it has other line endings, a byte order mark or added spaces. Copy a bundle byte for byte'
    : "that line is not a commit's header";
}

export function follows({ nextRevision, hash }: StreamEnd, { revision, previousHash }: EntryHeader): boolean {
  return revision === nextRevision && previousHash === hash;
}

export function endAfter({ revision, eventCount, hash }: EntryHeader): StreamEnd {
  return { nextRevision: revision + eventCount, hash };
}

/** The rest of the file's headers, unchecked. They serve only to say what kind of fault was found. */
export function* laterHeaders(lines: Lines): Generator<EntryHeader> {
  for (let header = parseHeader(lines.take()); header; header = parseHeader(lines.take())) {
    yield header;
    if (!lines.take(1 + header.eventCount)) return;
  }
}

/** Says why a commit does not follow its stream. */
export function brokenChain(end: StreamEnd, { header, place }: ReadCommit, lines: Lines): Error {
  if (header.revision < end.nextRevision) return faultAt('commit_inserted', place, 'repeats a revision');
  if (header.revision === end.nextRevision)
    return faultAt('commit_changed', place, 'does not link to the commit before it in its stream: one was changed');
  for (const { stream, revision } of laterHeaders(lines)) {
    if (stream === header.stream && revision === end.nextRevision)
      return faultAt('commit_reordered', place, `is out of order: it comes before revision ${revision}`);
  }
  return faultAt('commit_dropped', { ...place, index: undefined, revision: end.nextRevision }, 'was dropped');
}
