import type { Origin } from './domain/decider.js';

/** Ids and codes only. Spans leave the deployment, so they never hold a secret, a user's id or their words. */
export type SpanFields = Readonly<Record<string, string | number | undefined>>;

export interface Step<Result> {
  readonly name: string;
  readonly origin: Origin;
  /** Called only when the work succeeds, and a span is being made. */
  describe(result: Result): SpanFields;
}

/** Times a step within its origin's trace. This one records nothing, and is replaced when tracing is on. */
export class Spans {
  /** Lets a busy caller skip describing its step. */
  readonly areRecorded: boolean = false;

  around<Result>(_: Step<Result>, work: () => Promise<Result>): Promise<Result> {
    return work();
  }
}
