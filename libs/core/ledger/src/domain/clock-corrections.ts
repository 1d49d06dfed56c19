import { MINUTE_MS } from '#core/time';
import type { Decider, RecordedEvent, StreamView } from './decider.js';
import type { DomainEvent, ForeignEvent, Slice } from './slice.js';

/** How far apart the clocks of two instances can be while both are in step. */
export const MAX_SKEW_MS = MINUTE_MS;
const MAX_KEPT_CORRECTIONS = 16;

/**
 * The stream's last commits were dated by a clock that ran ahead, and its time goes back to that of this commit. It can
 * occur in any stream. A slice that holds a time must answer it without giving anybody more than they had.
 */
export interface ClockCorrected {
  readonly type: 'ClockCorrected';
  /** The time of the commit before this one. */
  readonly from: number;
  /** The revision of this event. */
  readonly revision: number;
}

/** Whether no clock that is in step can have told that time yet. */
export function isDatedAhead(at: number, now: number): boolean {
  return at > now + MAX_SKEW_MS;
}

export function clockCorrected(stream: StreamView, { from }: { from: number }): ClockCorrected {
  return { type: 'ClockCorrected', from, revision: stream.nextRevision };
}

/** The ledger runs this decider by itself, before any other on a stream whose last commit is dated ahead. */
export const correctClock: Decider<{ from: number }, ClockCorrected> = {
  name: 'CorrectClock',
  decide: (stream, input) => (isDatedAhead(input.from, stream.now) ? [clockCorrected(stream, input)] : []),
};

/** Ordered by both fields: a correction to an earlier time says all that the ones before it did. */
export const clockCorrectionsSlice: Slice<{ revision: number; at: number }[], ClockCorrected | ForeignEvent> = {
  name: 'clock-corrections',
  version: 1,
  streams: '',
  initial: () => [],
  evolve(corrections, event, at) {
    if (event.type !== 'ClockCorrected') return;
    while ((corrections.at(-1)?.at ?? -Infinity) >= at) corrections.pop();
    if (corrections.push({ revision: event.revision, at }) > MAX_KEPT_CORRECTIONS) corrections.shift();
  },
};

/**
 * Like `stream.recall`, but an event that was dated ahead has the time of its correction, and so do its `deadlines`, which
 * name fields of the events. What it opened for a while has thus run out.
 */
export function recallCorrected(
  stream: StreamView,
  key: string,
  deadlines: readonly string[],
): readonly RecordedEvent[] {
  const recalled = stream.recall(key);
  if (recalled.length === 0) return recalled;
  const corrections = stream.state(clockCorrectionsSlice);
  if (corrections.length === 0) return recalled;
  return recalled.map((recorded) => {
    const { revision, context } = recorded;
    const at = corrections.find((correction) => correction.revision > revision)?.at ?? Infinity;
    if (context.at <= at) return recorded;
    const event: DomainEvent & Record<string, unknown> = { ...recorded.event };
    for (const field of deadlines) if (typeof event[field] === 'number') event[field] = Math.min(event[field], at);
    return { event, revision, context: { ...context, at } };
  });
}
