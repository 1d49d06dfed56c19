import { type Decider, type ForeignEvent, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { keyReused, notFound } from '#core/refusal';

/** The kinds of step, in the order in which they usually happen. */
export const STEP_KINDS = ['query', 'retrieval', 'context', 'selection', 'output'] as const;
export type StepKind = (typeof STEP_KINDS)[number];

export interface Step {
  readonly stepId: string;
  readonly taskId: string;
  readonly kind: StepKind;
  /** In order: what was retrieved, entered the context, was selected or is cited. */
  readonly sources: readonly string[];
  readonly model?: string;
  /** The step's text and the model's reason as JSON, bound to `stepId`. */
  readonly sealed: string;
  readonly fingerprint: string;
}

type StepRecorded = { readonly type: 'TraceStepRecorded' } & Step;

interface StepRead {
  readonly type: 'TraceStepRead';
  readonly stepId: string;
  /** Why the reader asked, bound to `stepId`. */
  readonly sealedReason: string;
}

/** This slice holds no state. It only files each step under a key, so that it can be recalled. */
export const stepsSlice: Slice<null, StepRecorded | ForeignEvent> = {
  name: 'trace-steps',
  version: 1,
  streams: USER_STREAMS,
  initial: () => null,
  evolve: () => undefined,
  keysOf: (event) => (event.type === 'TraceStepRecorded' ? [`step ${event.stepId}`] : undefined),
};

export function traceOfStep(stream: StreamView, stepId: string): string | undefined {
  return stream.recall(`step ${stepId}`)[0]?.context.traceId;
}

export function findStep(stream: StreamView, stepId: string): Step | undefined {
  return stream.recall(`step ${stepId}`)[0]?.event as StepRecorded | undefined;
}

/** A step grants nothing, so it is accepted after its task has ended, which is often when the output comes. */
export const recordStep: Decider<Step, StepRecorded> = {
  name: 'RecordTraceStep',
  decide(stream, step) {
    const first = findStep(stream, step.stepId);
    if (first) return first.fingerprint === step.fingerprint ? [] : keyReused();
    return [{ type: 'TraceStepRecorded', ...step }];
  },
};

export const readStep: Decider<Omit<StepRead, 'type'>, StepRead> = {
  name: 'ReadTraceStep',
  decide: (stream, reading) =>
    findStep(stream, reading.stepId) ? [{ type: 'TraceStepRead', ...reading }] : notFound('trace_step'),
};
