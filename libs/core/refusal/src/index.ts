export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'outdated'
  | 'too_large'
  | 'unprocessable'
  | 'too_many'
  | 'unavailable';

export interface RefusalDetails {
  readonly retryAfterSeconds?: number;
  readonly [name: string]: unknown;
}

/**
 * An expected "no", as opposed to a bug. `code` is stable and public; `kind` lets each transport choose
 * its own status. Deciders return one, and everything around them throws it.
 */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    message: string,
    readonly details: RefusalDetails = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function notFound(subject: string): Refusal {
  return new Refusal('not_found', `${subject}_not_found`, `There is no such ${subject.replaceAll('_', ' ')}.`);
}

export function unavailable(code: string, message: string, cause?: unknown): Refusal {
  return new Refusal('unavailable', code, message, { retryAfterSeconds: 1 }, { cause });
}

export function keyReused(): Refusal {
  return new Refusal(
    'unprocessable',
    'idempotency_key_reused',
    'This Idempotency-Key was first used with a different request.',
  );
}

/** For the answer of a read, which throws where a decider returns. */
export function orThrow<Value>(value: Value | Refusal): Value {
  if (value instanceof Refusal) throw value;
  return value;
}
