import { serviceStateSlice } from '#context/directory';
import { type EventLog, streamPages } from '#core/event-log';
import { parseCommit, type RecordedCommit } from '#core/ledger';
import { Refusal } from '#core/refusal';

/** The ordinal that stands for the place after every event of its commit. */
export const WHOLE_COMMIT = 999_999;

/**
 * One event of the log. It names no position, because a copy to another store changes positions and a restore uses
 * them again. `at` tells the commit from one that took its revision after a restore.
 */
interface EventRef {
  readonly stream: string;
  /** The revision of the commit's first event. */
  readonly revision: number;
  readonly at: number;
  /** The event's place in its commit. */
  readonly ordinal: number;
}

export function eventRefOf({ stored, context }: RecordedCommit, ordinal = WHOLE_COMMIT): EventRef {
  return { stream: stored.stream, revision: stored.revision, at: context.at, ordinal };
}

export function toCursor({ stream, revision, at, ordinal }: EventRef): string {
  return Buffer.from(`${stream} ${revision} ${at} ${ordinal}`).toString('base64url');
}

export function fromCursor(cursor: string): EventRef {
  const text = Buffer.from(cursor, 'base64url').toString();
  const [, stream, revision, at, ordinal] = /^([!-~]{1,200}) (\d{1,9}) (\d{1,15}) (\d{1,6})$/.exec(text) ?? [];
  if (stream === undefined)
    throw new Refusal('invalid', 'invalid_cursor', 'The cursor is not one that the feed gave out.');
  return { stream, revision: Number(revision), at: Number(at), ordinal: Number(ordinal) };
}

export async function commitAt(log: EventLog, stream: string, revision: number): Promise<RecordedCommit | undefined> {
  const [stored] = await log.read(stream, revision, 1);
  return stored?.revision === revision ? parseCommit(stored) : undefined;
}

/** Undefined when a restore has taken the commit out of the log. */
export async function commitOf(log: EventLog, { stream, revision, at }: EventRef): Promise<RecordedCommit | undefined> {
  const commit = await commitAt(log, stream, revision);
  return commit?.context.at === at ? commit : undefined;
}

/** A reader of the feed has seen this commit's events up to `ordinal`, and none of them at -1. */
export interface FeedPosition {
  readonly commit: RecordedCommit;
  readonly ordinal: number;
}

/** A cursor into commits that a restore lost goes on from the restore, since its reader has seen all before that. */
export async function locate(log: EventLog, ref: EventRef): Promise<FeedPosition> {
  const commit = await commitOf(log, ref);
  if (commit) return { commit, ordinal: ref.ordinal };
  for await (const page of streamPages(log, serviceStateSlice.streams, 0)) {
    const restore = page
      .map(parseCommit)
      .find(({ context, events }) => context.at >= ref.at && events.some(({ type }) => type === 'ServiceRestored'));
    if (restore) return { commit: restore, ordinal: -1 };
  }
  throw new Refusal(
    'conflict',
    'cursor_not_in_log',
    'The log does not hold the commit that the cursor names. It is from another deployment, or history has been lost.',
  );
}
