import { continues, type EventLog, streamPages } from '#core/event-log';
import { logDamaged } from './damage.js';
import type { Slice } from './domain/slice.js';
import type { KeySpan } from './stream-keys.js';
import { type Snapshot, StreamState } from './stream-state.js';

export interface Folding {
  /** The first revision of the last commit to fold. */
  readonly through?: number;
  readonly onSpan?: (span: KeySpan) => void;
  /** Whether a broken chain only sets the state's `damage`, where it would otherwise be thrown. */
  readonly evenIfDamaged?: boolean;
}

export const EVEN_IF_DAMAGED: Folding = { evenIfDamaged: true };

/**
 * Folds what the log holds beyond the state. Returns false, leaving the state useless, when the log no longer has the
 * commit that the state ends on: it has been restored from a backup.
 */
export async function catchUp(
  log: EventLog,
  state: StreamState,
  { through = Infinity, onSpan, evenIfDamaged = false }: Folding = {},
): Promise<boolean> {
  let anchored = state.nextRevision === 0;
  for await (const page of streamPages(log, state.stream, state.lastRevision, through)) {
    for (const commit of page) {
      if (!anchored && commit.hash !== state.head.hash) return false;
      if (anchored && !continues(state.head, commit)) {
        state.damage ??= logDamaged(state.stream, state.nextRevision);
        if (!evenIfDamaged) throw state.damage;
      }
      const span = anchored ? state.applyStored(commit) : undefined;
      if (span) onSpan?.(span);
      anchored = true;
    }
    if (page.length > 1) state.history.trim();
  }
  return anchored;
}

/** Folds a stream from its snapshot if the log bears that out, and otherwise from its start. */
export async function fold(
  log: EventLog,
  slices: readonly Slice[],
  stream: string,
  snapshot?: Snapshot,
  folding?: Folding,
): Promise<StreamState> {
  const state = new StreamState(stream, slices, snapshot);
  return (await catchUp(log, state, folding)) ? state : fold(log, slices, stream, undefined, folding);
}
