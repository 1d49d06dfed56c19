export { CheckedClock, type ClockHealth } from './checked-clock.js';
export type { Answer, DecisionRequest } from './decision-batch.js';
export {
  type ClockCorrected,
  clockCorrectionsSlice,
  correctClock,
  isDatedAhead,
  MAX_SKEW_MS,
  recallCorrected,
} from './domain/clock-corrections.js';
export type {
  Actor,
  CommitContext,
  Decider,
  Idempotent,
  Origin,
  Past,
  RecordedEvent,
  StreamView,
} from './domain/decider.js';
export { ID_PART_LENGTH, streamId, USER_STREAMS, userKeyOfId, userKeyOfStream, userStream } from './domain/ids.js';
export type { DomainEvent, ForeignEvent, Immutable, Slice } from './domain/slice.js';
export { type ArchivedStream, fallbackMigrations, FallbackStates } from './fallback-states.js';
export { Configuration, Followed } from './follower.js';
export { KeyIndex } from './key-index.js';
export { Ledger } from './ledger.js';
export { inputOf, parseCommit, type RecordedCommit, withInput } from './recorded-commit.js';
export { type SpanFields, Spans, type Step } from './spans.js';
export { overloaded, tooManyCommands } from './stream-queues.js';
export { SNAPSHOT_EVERY } from './stream-state.js';
export { newTraceId, systemOrigin } from './trace.js';
