import { FORMAT_VERSION, type StoredCommit } from '#event-log';
import type { CommitContext } from './domain/decider.js';
import type { DomainEvent } from './domain/slice.js';

export interface RecordedCommit<Event extends DomainEvent = DomainEvent> {
  readonly stored: StoredCommit;
  readonly context: CommitContext;
  readonly events: readonly Event[];
}

export function parseCommit(stored: StoredCommit): RecordedCommit {
  if (stored.format !== FORMAT_VERSION) {
    throw new Error(`The commit at position ${stored.position} was written by a newer release of Countersign`);
  }
  const lines = stored.body.split('\n').map((line): unknown => JSON.parse(line));
  return { stored, context: lines[0] as CommitContext, events: lines.slice(1) as DomainEvent[] };
}
