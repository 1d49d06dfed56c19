import { hash } from 'node:crypto';

export const FORMAT_VERSION = 1;

/** The events of one command, as stored. */
export interface Commit {
  readonly format: number;
  readonly stream: string;
  /** The revision of the first event. Revisions count a stream's events from 0. */
  readonly revision: number;
  readonly eventCount: number;
  readonly previousHash: string;
  readonly hash: string;
  /** JSON lines without a final newline: the command's context, then one object with a `type` for each event. */
  readonly body: string;
}

export interface StoredCommit extends Commit {
  /** The commit's place in the global order: positive and increasing, though not always consecutive. Not hashed. */
  readonly position: number;
}

/** Where a stream ends. */
export interface Head {
  readonly nextRevision: number;
  readonly hash: string;
}

export const EMPTY_HEAD: Head = { nextRevision: 0, hash: '0'.repeat(64) };

export function headAfter(commit: Commit): Head {
  return { nextRevision: commit.revision + commit.eventCount, hash: commit.hash };
}

export function hashOf({ format, stream, revision, eventCount, previousHash, body }: Omit<Commit, 'hash'>): string {
  return hash('sha256', `countersign/${format} ${stream} ${revision} ${eventCount} ${previousHash}\n${body}`);
}

/** Serialises the events, for the only time, as the commit that follows `head`. */
export function nextCommit(
  stream: string,
  head: Head,
  context: object,
  events: readonly { readonly type: string }[],
): Commit {
  // Joined at once, the body is one flat string, which neither the hash nor the store has to piece together again.
  const body = [context, ...events].map((line) => JSON.stringify(line)).join('\n');
  const commit = {
    format: FORMAT_VERSION,
    stream,
    revision: head.nextRevision,
    eventCount: events.length,
    previousHash: head.hash,
    hash: '',
    body,
  };
  commit.hash = hashOf(commit);
  return commit;
}

export function isSameCommit(one: StoredCommit, other: StoredCommit | undefined): boolean {
  return Object.entries(one).every(([field, value]) => other?.[field as keyof StoredCommit] === value);
}

/** Whether the commit is unaltered and is the next link after `head`. */
export function continues(head: Head, commit: Commit): boolean {
  return commit.revision === head.nextRevision && commit.previousHash === head.hash && commit.hash === hashOf(commit);
}
