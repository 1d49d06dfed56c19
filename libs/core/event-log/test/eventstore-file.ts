import { randomUUID } from 'node:crypto';

export interface NewEvent {
  readonly id: string;
  readonly type: string;
  readonly contentType: string;
  readonly data: Buffer;
  readonly metadata: Buffer;
}

export interface Recorded extends NewEvent {
  readonly stream: string;
  readonly revision: number;
  readonly position: number;
}

/** The double's storage. The rules are those of KurrentDB's IndexWriter.CheckCommit and AllReader. */
export class TransactionFile {
  events: Recorded[] = [];
  private readonly streams = new Map<string, Recorded[]>();
  /** For a deleted or truncated stream, the first revision that can still be read. */
  private readonly truncatedBefore = new Map<string, number>();
  /** A real file starts with an epoch record, and its positions are byte offsets. */
  private end = 137;

  constructor() {
    this.appendForeign('$users', '$User');
  }

  /** The last event of the append, or undefined for a wrong expected version. */
  append(stream: string, expected: number | 'any', events: readonly NewEvent[]) {
    const stored = this.streams.get(stream) ?? [];
    const recreates = expected === -1 && this.isDeleted(stream);
    if (expected !== 'any' && expected !== stored.length - 1) {
      // Only ids are compared, and all of them have to match.
      const repeats = events.map(({ id }, index) => stored[expected + 1 + index]?.id === id);
      if (!repeats.includes(false)) return stored[expected + events.length];
      if (repeats[0] || !recreates) return undefined;
    }
    this.streams.set(stream, stored);
    for (const event of events) {
      const recorded = { ...event, stream, revision: stored.length, position: this.end };
      this.end += 100 + event.data.length + event.metadata.length;
      stored.push(recorded);
      this.events.push(recorded);
    }
    return stored.at(-1);
  }

  /** Events of the server itself, or of another application. */
  appendForeign(stream: string, type: string, count = 1) {
    const event = { type, contentType: 'application/octet-stream', data: Buffer.of(255), metadata: Buffer.alloc(0) };
    this.append(
      stream,
      'any',
      Array.from({ length: count }, () => ({ ...event, id: randomUUID() })),
    );
  }

  /** Hides events from stream reads, by default all (a soft delete). They stay in `$all` until a scavenge. */
  truncate(stream: string, before = this.lastRevision(stream) + 1) {
    this.truncatedBefore.set(stream, before);
    this.appendForeign(`$$${stream}`, '$metadata');
  }

  scavenge() {
    this.events = this.events.filter(({ stream, revision }) => revision >= (this.truncatedBefore.get(stream) ?? 0));
  }

  lastRevision(stream: string) {
    return (this.streams.get(stream)?.length ?? 0) - 1;
  }

  readStream(stream: string, revision: number, count: number) {
    const stored = this.streams.get(stream);
    if (!stored || this.isDeleted(stream)) return 'missing';
    const start = Math.max(revision, this.truncatedBefore.get(stream) ?? 0);
    return stored.slice(start, start + count);
  }

  /** Forwards includes the event at `position` and backwards does not. A position inside a record is invalid. */
  readAll(position: number | 'end', backwards: boolean, count: number) {
    const atEnd = position === 'end' || position >= this.end;
    const index = atEnd ? this.events.length : this.events.findLastIndex((event) => event.position === position);
    if (index === -1 && position !== 0) return 'invalid';
    const start = Math.max(index, 0);
    return backwards
      ? this.events.slice(Math.max(start - count, 0), start).reverse()
      : this.events.slice(start, start + count);
  }

  private isDeleted(stream: string) {
    return this.truncatedBefore.get(stream) === this.lastRevision(stream) + 1;
  }
}
