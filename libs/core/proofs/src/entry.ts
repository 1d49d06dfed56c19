import { createHash } from 'node:crypto';
import { faultAt, type Place } from './fault.js';
import { leafHash, provesInclusion, type TreeHead } from './merkle.js';

/** A commit's header, and its place in the tree. The leaf there is the 32 bytes of `hash`. */
export interface EntryHeader {
  readonly index: number;
  readonly format: number;
  readonly stream: string;
  readonly revision: number;
  readonly eventCount: number;
  readonly previousHash: string;
  readonly hash: string;
  /** The commit's inclusion proof, given only where the rest of the log is not at hand. */
  readonly proof?: readonly string[];
}

export interface ProvableCommit extends EntryHeader {
  readonly body: string;
}

const NUMBER = '(0|[1-9]\\d{0,14})';
const HASH = '[0-9a-f]{64}';
const STREAM = '[^\\s"\\\\\\p{C}\\uFFFD]{1,300}';

export const STREAM_PATTERN = new RegExp(`^${STREAM}$`, 'u');

// Each header has one spelling, so that no byte of it can change unnoticed.
const HEADER = new RegExp(
  `^\\{"index":${NUMBER},"format":${NUMBER},"stream":"(${STREAM})","revision":${NUMBER},"eventCount":${NUMBER},` +
    `"previousHash":"(${HASH})","hash":"(${HASH})"(?:,"proof":(\\[(?:"${HASH}"(?:,"${HASH}"){0,63})?\\]))?\\}$`,
  'u',
);
const MAX_HEADER_BYTES = 8_192;

export function headerLine(header: EntryHeader): string {
  const { index, format, stream, revision, eventCount, previousHash, hash, proof } = header;
  return JSON.stringify({ index, format, stream, revision, eventCount, previousHash, hash, proof });
}

export function parseHeader(line: Buffer | undefined): EntryHeader | undefined {
  const match = line && line.length <= MAX_HEADER_BYTES && HEADER.exec(line.toString());
  if (!match) return undefined;
  const [, index, format, stream = '', revision, eventCount, previousHash = '', hash = '', proof] = match;
  return {
    index: Number(index),
    format: Number(format),
    stream,
    revision: Number(revision),
    eventCount: Number(eventCount),
    previousHash,
    hash,
    proof: proof === undefined ? undefined : (JSON.parse(proof) as string[]),
  };
}

/** Works on bytes, since decoding would let different ones pass for the same text. It shares no code with the writer. */
export function hasItsHash(header: EntryHeader, body: Buffer | string): boolean {
  const { format, stream, revision, eventCount, previousHash, hash } = header;
  const start = `countersign/${format} ${stream} ${revision} ${eventCount} ${previousHash}\n`;
  return createHash('sha256').update(start).update(body).digest('hex') === hash;
}

export function requireIncluded({ hash, index, proof }: EntryHeader, tree: TreeHead, place: Place): void {
  if (!proof || !provesInclusion(leafHash(hash), index, tree, proof))
    throw faultAt('commit_changed', place, 'is not in the signed log: it was changed or made up, or its proof was');
}
