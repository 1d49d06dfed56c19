import { hash } from 'node:crypto';
import type { EventData } from '@eventstore/db-client';
import type { Commit, StoredCommit } from './commit.js';

/** Sets our streams apart from the server's own and from other applications'. */
export const STREAM_PREFIX = 'countersign-';

/** The first event's metadata ends with the context line as it is, so that it reads as JSON and keeps its bytes. */
const CONTEXT_KEY = ',"context":';

/** An event as the server holds it. */
export interface NativeEvent {
  readonly id: string;
  readonly stream: string;
  readonly revision: number;
  readonly position: number;
  /** Differs from `position` only for events that another application wrote in an explicit transaction. */
  readonly preparePosition: number;
  readonly data: Uint8Array;
  readonly metadata: Uint8Array;
}

/** An event's place in its commit. */
interface Place {
  readonly index: number;
  readonly eventCount: number;
}

type Header = Place & Pick<Commit, 'format' | 'revision' | 'previousHash' | 'hash'>;

export function toNativeEvents(commit: Commit): EventData[] {
  const { format, revision, eventCount, previousHash } = commit;
  const [context, ...lines] = commit.body.split('\n');
  if (lines.length === 0 || lines.length !== eventCount)
    throw new Error('A commit needs one line for each of its events');
  const header: Header = { index: 0, eventCount, format, revision, previousHash, hash: commit.hash };
  const firstMetadata = `${JSON.stringify(header).slice(0, -1)}${CONTEXT_KEY}${context ?? ''}}`;

  return lines.map((line, index) => {
    const data = JSON.parse(line) as { type: string };
    // The client serialises JSON events itself. That gives back any line that JSON.stringify wrote.
    if (JSON.stringify(data) !== line) throw new Error(`An event of commit ${commit.hash} would not keep its bytes`);
    const metadata = index === 0 ? firstMetadata : JSON.stringify({ index, eventCount } satisfies Place);
    return {
      id: eventId(commit.hash, index),
      type: data.type,
      contentType: 'application/json',
      data,
      metadata: new Uint8Array(Buffer.from(metadata)),
    };
  });
}

/** A version 8 UUID. The server takes an append with the same ids at the same revisions for a repeat. */
function eventId(commitHash: string, index: number): string {
  return hash('sha256', `${commitHash} ${index}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** Undefined for an event that we did not write. */
export function placeOf(event: NativeEvent): Place | undefined {
  if (!event.stream.startsWith(STREAM_PREFIX)) return undefined;
  const match = /^\{"index":(\d+),"eventCount":(\d+)[,}]/.exec(textOf(event.metadata));
  return match ? { index: Number(match[1]), eventCount: Number(match[2]) } : undefined;
}

export function endsCommit(event: NativeEvent, commitHash?: string): boolean {
  const place = placeOf(event);
  if (!place || place.index !== place.eventCount - 1) return false;
  return commitHash === undefined || event.id === eventId(commitHash, place.index);
}

/** The commit that these events, all of one commit and in order, make up. Its position is its last event's. */
function toCommit(first: NativeEvent, rest: readonly NativeEvent[]): StoredCommit {
  // Older servers give the end-of-log marker as the position of every event in a stream.
  if (!Number.isSafeInteger(first.position)) throw new Error('EventStoreDB 22.6 or later is required');
  const metadata = textOf(first.metadata);
  const split = metadata.indexOf(CONTEXT_KEY);
  const header = JSON.parse(`${metadata.slice(0, split)}}`) as Header;
  const lines = [first, ...rest].map(({ data }) => textOf(data));
  return {
    position: (rest.at(-1) ?? first).position,
    format: header.format,
    stream: first.stream.slice(STREAM_PREFIX.length),
    revision: header.revision,
    eventCount: header.eventCount,
    previousHash: header.previousHash,
    hash: header.hash,
    body: [metadata.slice(split + CONTEXT_KEY.length, -1), ...lines].join('\n'),
  };
}

/** Puts commits together from events. The server keeps the events of one append next to each other. */
export class Assembler {
  private events: NativeEvent[] = [];

  /** Whether a commit has begun and not ended. */
  get midway(): boolean {
    return this.events.length > 0;
  }

  /**
   * Returns the commit that `event` completes. Passes over what was never acknowledged: others' events, a commit
   * without its end, and one that landed at another revision than its own because its stream had been deleted.
   */
  add(event: NativeEvent): StoredCommit | undefined {
    const place = placeOf(event);
    if (!place || place.index === 0) this.events = [];
    if (!place) return undefined;
    if (place.index !== this.events.length || event.stream !== (this.events[0] ?? event).stream)
      throw damaged(event.stream);
    this.events.push(event);
    if (this.events.length < place.eventCount) return undefined;

    const [first = event, ...rest] = this.events.splice(0);
    const commit = toCommit(first, rest);
    return commit.revision === first.revision ? commit : undefined;
  }
}

export function damaged(nativeStream: string): Error {
  return new Error(`The stream ${nativeStream} is damaged: events were deleted from it, or written by something else`);
}

function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}
