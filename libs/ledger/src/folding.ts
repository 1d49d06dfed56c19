import { type EventLog, streamPages } from '#event-log';
import type { Slice } from './domain/slice.js';
import { type Snapshot, StreamState } from './stream-state.js';

/**
 * Folds what the log holds beyond the state, up to `untilPosition`. Returns false, leaving the state useless, when
 * the log no longer has the commit that the state ends on: it has been restored from a backup.
 */
export async function catchUp(log: EventLog, state: StreamState, untilPosition: number = Infinity): Promise<boolean> {
  let anchored = state.nextRevision === 0;
  for await (const page of streamPages(log, state.stream, state.lastCommit.revision)) {
    for (const commit of page) {
      if (anchored) {
        if (commit.position > untilPosition) return true;
        state.applyStored(commit);
      } else if (commit.hash !== state.head.hash || commit.position !== state.lastCommit.position) return false;
      anchored = true;
    }
    state.history.forgetUpTo(0);
  }
  return anchored;
}

/** Folds a stream from its snapshot if the log bears that out, and otherwise from its start. */
export async function fold(
  log: EventLog,
  slices: readonly Slice[],
  stream: string,
  snapshot?: Snapshot,
  untilPosition?: number,
): Promise<StreamState> {
  const state = new StreamState(stream, slices, snapshot);
  return (await catchUp(log, state, untilPosition)) ? state : fold(log, slices, stream, undefined, untilPosition);
}
