import type { Schemas } from './generated/types.js';

/** RFC 9457. Some codes bring more members, such as `errors` or `retryAfterSeconds`. */
export type Problem = Schemas['Problem'] & Readonly<Record<string, unknown>>;

/** Everything that this package throws, apart from a `TypeError` for a wrong argument and the caller's own abort. */
export class CountersignError extends Error {
  override name = 'CountersignError';
  /** The key of the failed call. Sending the same request with it again never does the work twice. */
  idempotencyKey: string | undefined;
}

/** No whole reply arrived, so the request may or may not have taken effect. */
export class ConnectionError extends CountersignError {
  override name = 'ConnectionError';
}

/** There is no decision yet. Nothing was cancelled, so it may still come. */
export class WaitTimeoutError extends CountersignError {
  override name = 'WaitTimeoutError';

  constructor(
    message: string,
    /** What was waited for, as it was last seen. */
    readonly last: { readonly status: string } | undefined,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A conversation held the call back: a turn is unrecorded, or its task is over or is another user's. */
export class ConversationError extends CountersignError {
  override name = 'ConversationError';
}

/** The delivery is not Countersign's, was changed, or is over five minutes old. */
export class WebhookVerificationError extends CountersignError {
  override name = 'WebhookVerificationError';
}

/** The service said no. A payment that the rules refuse is not one of these: it comes back as `rejected`. */
export class ApiError extends CountersignError {
  override name = 'ApiError';
  readonly status: number;
  /** A stable code for programs to match on. */
  readonly code: string;

  constructor(
    readonly problem: Problem,
    readonly retryAfterMs?: number,
  ) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
  }
}

export class InvalidRequestError extends ApiError {
  override name = 'InvalidRequestError';
}

export class AuthenticationError extends ApiError {
  override name = 'AuthenticationError';
}

export class PermissionDeniedError extends ApiError {
  override name = 'PermissionDeniedError';
}

export class NotFoundError extends ApiError {
  override name = 'NotFoundError';
}

export class ConflictError extends ApiError {
  override name = 'ConflictError';
}

export class RateLimitError extends ApiError {
  override name = 'RateLimitError';
}

/** As with a `ConnectionError`, the request may or may not have taken effect. */
export class ServerError extends ApiError {
  override name = 'ServerError';
}

const BY_STATUS: Readonly<Record<number, typeof ApiError | undefined>> = {
  400: InvalidRequestError,
  401: AuthenticationError,
  403: PermissionDeniedError,
  404: NotFoundError,
  409: ConflictError,
  412: ConflictError,
  413: InvalidRequestError,
  415: InvalidRequestError,
  422: InvalidRequestError,
  429: RateLimitError,
};

/** The header holds either seconds or a date. */
function retryAfterMsOf(headers: Headers): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(text) ? Number(text) * 1_000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

function isProblem(body: unknown): body is Problem {
  const { code, detail } = (body ?? {}) as Partial<Problem>;
  return typeof code === 'string' && typeof detail === 'string';
}

/** As much of a `Response` as the client uses. */
export type Received = Pick<Response, 'status' | 'statusText' | 'headers' | 'text' | 'blob'>;

/** `body` may be anything, since a proxy can answer in the service's place. */
export function errorOf({ status, statusText, headers }: Received, body: unknown): ApiError {
  const detail = `The server answered ${status}, and not as Countersign does. Check the base URL and any proxy.`;
  const problem = isProblem(body) ? body : { type: 'about:blank', title: statusText, code: 'unexpected_reply', detail };
  const Kind = BY_STATUS[status] ?? (status >= 500 ? ServerError : ApiError);
  return new Kind({ ...problem, status }, retryAfterMsOf(headers));
}
