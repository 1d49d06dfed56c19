import { ApiError, ConnectionError, ConversationError } from './errors.js';

/** A timer set for longer fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8_000;
/** When the service asks for a longer wait than this, the client throws instead of retrying. */
const MAX_RETRY_AFTER_MS = 30_000;
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
/** The service refuses with this code before any handler has seen the request. */
const RATE_LIMITED = 'rate_limited';

/** Whether the same request could succeed later. */
export function isTransient(error: unknown): error is ApiError | ConnectionError {
  return error instanceof ConnectionError || (error instanceof ApiError && PASSING_STATUSES.has(error.status));
}

/** Never less than the server asked for, and spread out so that clients which failed together do not return together. */
export function backoffMs(error: ApiError | ConnectionError, failures: number): number {
  const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS);
  return (error instanceof ApiError ? (error.retryAfterMs ?? 0) : 0) + (ceiling * (1 + Math.random())) / 2;
}

/** A request is repeatable if it only reads, or carries an idempotency key. */
export function mayRetry(error: ApiError | ConnectionError, isRepeatable: boolean): boolean {
  if (!(error instanceof ApiError)) return isRepeatable;
  return (error.retryAfterMs ?? 0) <= MAX_RETRY_AFTER_MS && (isRepeatable || error.code === RATE_LIMITED);
}

/** Whether the request may have taken effect. */
export function isInDoubt(error: ApiError | ConnectionError): boolean {
  return error instanceof ConnectionError || error.status >= 500;
}

/** These refusals come before the idempotency key is looked up, so they say nothing about an earlier attempt. */
export function isRefusedUpFront(error: unknown): error is ApiError | ConversationError {
  return error instanceof ConversationError || (error instanceof ApiError && [401, 403, 429].includes(error.status));
}

export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, Math.min(ms, MAX_TIMER_MS));
    signal?.addEventListener('abort', wake);
  });
  signal?.throwIfAborted();
}
