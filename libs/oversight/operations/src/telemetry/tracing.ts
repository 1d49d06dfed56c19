import { type Origin, Spans } from '#core/ledger';

export interface TracedRequest {
  readonly method: string;
  /** The pattern. A path can hold a user's id. */
  readonly route: string;
  readonly traceparent: string | undefined;
  readonly elapsedMs: number;
}

export abstract class Tracing extends Spans {
  override readonly areRecorded = true;

  /** Opens the span under which the caller's steps go, and returns the way to end it. */
  abstract serve(request: TracedRequest, caller: Origin): (status: number) => void;
}
