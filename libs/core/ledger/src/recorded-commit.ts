import { FORMAT_VERSION, type StoredCommit } from '#core/event-log';
import type { CommitContext } from './domain/decider.js';
import type { DomainEvent } from './domain/slice.js';

export interface RecordedCommit<Event extends DomainEvent = DomainEvent> {
  readonly stored: StoredCommit;
  readonly context: CommitContext;
  readonly events: readonly Event[];
}

/** This text cannot occur earlier in a commit's first line: quotes inside a string are escaped, and no other field has this name. */
const INPUT_FIELD = ',"input":';

export function withInput({ at, command, actor, traceId, writer }: CommitContext, input: unknown): object {
  return { at, command, actor, traceId, writer, input };
}

export function parseCommit(stored: StoredCommit): RecordedCommit {
  if (stored.format !== FORMAT_VERSION) {
    throw new Error(`The commit at position ${stored.position} was written by a newer release of Countersign`);
  }
  const [first = '', ...lines] = stored.body.split('\n');
  // The input is a third of the bytes, and only an auditor wants it.
  const inputAt = first.indexOf(INPUT_FIELD);
  const context = JSON.parse(inputAt < 0 ? first : `${first.slice(0, inputAt)}}`) as CommitContext;
  return { stored, context, events: lines.map((line) => JSON.parse(line) as DomainEvent) };
}

export function inputOf({ body }: StoredCommit): unknown {
  return (JSON.parse(body.slice(0, body.indexOf('\n'))) as { input?: unknown }).input;
}
