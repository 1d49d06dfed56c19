import { type Origin, Spans } from '#ledger';
import type { OperationsOptions } from '../options.js';

export interface TracedRequest {
  readonly method: string;
  /** The pattern. A path can hold a user's id. */
  readonly route: string;
  readonly traceparent: string | undefined;
  readonly elapsedMs: number;
}

export abstract class Tracing extends Spans {
  /** Opens the span under which the caller's steps go, and returns the way to end it. */
  abstract serve(request: TracedRequest, caller: Origin): (status: number) => void;
}

/** The SDK is loaded only when there is somewhere to send spans. */
export async function openSpans({ values }: OperationsOptions): Promise<Spans> {
  const endpoint = values.OTEL_EXPORTER_OTLP_ENDPOINT;
  return endpoint === undefined ? new Spans() : new (await import('./otlp-tracing.js')).OtlpTracing(endpoint);
}
