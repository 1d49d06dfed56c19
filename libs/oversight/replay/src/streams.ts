import { type EventLog, logPages } from '#core/event-log';

/** A range of positions in the log. */
interface PositionRange {
  /** Exclusive. */
  readonly afterPosition: number;
  readonly untilPosition: number;
}

/** Each stream that has a commit in the range, once. `onCommits` is told how many commits have gone by. */
export async function* streamsIn(
  log: EventLog,
  { afterPosition, untilPosition }: PositionRange,
  onCommits?: (count: number) => void,
): AsyncGenerator<string> {
  // From the start of the log, a stream's first commit says that it is new, so nothing has to be remembered.
  const seen = afterPosition > 0 ? new Set<string>() : undefined;
  for await (const page of logPages(log, afterPosition)) {
    const within = page.filter((commit) => commit.position <= untilPosition);
    onCommits?.(within.length);
    for (const { stream, revision } of within) {
      if (seen ? seen.has(stream) : revision > 0) continue;
      seen?.add(stream);
      yield stream;
    }
    if (within.length < page.length) return;
  }
}
