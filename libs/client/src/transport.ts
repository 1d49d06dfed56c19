import { ConnectionError, CountersignError, errorOf, type Received } from './errors.js';
import { bodyOf, type Call, keyOf, type Route, targetOf } from './request.js';
import { backoffMs, isInDoubt, isTransient, isRefusedUpFront, MAX_TIMER_MS, mayRetry, pause } from './retry.js';

const DEFAULT_TIMEOUT_MS = 60_000;
/** The pauses between this many retries add up to between 8 and 16 seconds, which outlasts a restart. */
const DEFAULT_MAX_RETRIES = 6;

type Given<Value> = Value | (() => Value | Promise<Value>);

/** How a conversation supplies tokens. The function that `forCall` returns is asked before each attempt of one call. */
interface TokenSource {
  forCall(): () => Promise<string>;
}

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8080`. In a page that the service itself serves, `''`. */
  readonly baseUrl: string;
  /** An API key, a task token or a user session. A function is asked before each attempt. */
  readonly token?: Given<string | undefined> | TokenSource;
  /** Sent with every request. A function is asked before each attempt. */
  readonly headers?: Given<Readonly<Record<string, string>>>;
  /** Whether a browser sends its cookies, as in `fetch`. */
  readonly credentials?: 'omit' | 'same-origin' | 'include';
  readonly timeoutMs?: number;
  readonly maxRetries?: number;
  readonly fetch?: (url: string, init: RequestInit) => Promise<Received>;
}

export interface Reply<Data> {
  readonly data: Data;
  readonly status: number;
  readonly headers: Headers;
  /** An earlier request with the same idempotency key did the work. */
  readonly replayed: boolean;
}

async function headersOf(
  token: Given<string | undefined>,
  { headers }: ClientOptions,
  own: Readonly<Record<string, string>>,
): Promise<Headers> {
  const all = new Headers(typeof headers === 'function' ? await headers() : headers);
  // A key read from a file ends in a line break.
  const bearer = (typeof token === 'function' ? await token() : token)?.trim();
  // Checked here, because the error that Headers throws would print the credential.
  if (bearer !== undefined && !/^[!-~]+$/.test(bearer)) throw new TypeError('The token is empty or malformed.');
  if (bearer !== undefined) all.set('authorization', `Bearer ${bearer}`);
  for (const [name, value] of Object.entries(own)) all.set(name, value);
  return all;
}

async function decoded(response: Received): Promise<unknown> {
  const type = response.headers.get('content-type') ?? '';
  if (response.status === 204) return null;
  if (/[/+]json\s*(;|$)/.test(type)) {
    const text = await response.text();
    try {
      return JSON.parse(text);
    } catch {
      throw errorOf(response, undefined);
    }
  }
  // No operation answers with a page. This is a proxy's sign-in form, or the wrong address.
  if (type.startsWith('text/html')) throw errorOf(response, await response.text());
  return type.startsWith('text/') ? response.text() : response.blob();
}

async function attempt(options: ClientOptions, target: string, init: RequestInit, call: Call): Promise<Reply<unknown>> {
  const { signal, timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS } = call;
  const { fetch: send = fetch, credentials, baseUrl } = options;
  signal?.throwIfAborted();
  // The signals are joined by hand, since AbortSignal.any and AbortSignal.timeout hold memory long after the call.
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, Math.min(timeoutMs, MAX_TIMER_MS));
  signal?.addEventListener('abort', abort);
  try {
    // A redirect would turn a POST into a GET, or carry a body to another host.
    const response = await send(baseUrl + target, {
      ...init,
      credentials,
      redirect: 'manual',
      signal: controller.signal,
    });
    const data = await decoded(response);
    const { status, headers } = response;
    if (status < 200 || status > 299) throw errorOf(response, data);
    return { data, status, headers, replayed: headers.get('idempotent-replayed') === 'true' };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof CountersignError) throw error;
    const what = controller.signal.aborted ? `did not answer within ${timeoutMs} ms` : 'could not be reached';
    throw new ConnectionError(`Countersign ${what}.`, { cause: error });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** Wraps a refusal that follows an attempt in doubt, which would otherwise pass for a payment that was not made. */
function stillInDoubt(cause: CountersignError): ConnectionError {
  const message = `An earlier attempt may have taken effect, and the retry was refused: ${cause.message}`;
  return Object.assign(new ConnectionError(message, { cause }), { idempotencyKey: cause.idempotencyKey });
}

/** Every attempt sends the same bytes under the same idempotency key. */
export async function exchange(options: ClientOptions, route: Route, call: Call): Promise<Reply<unknown>> {
  const { maxRetries = options.maxRetries ?? DEFAULT_MAX_RETRIES } = call;
  const [target, key, body] = [targetOf(route, call), keyOf(route, call), bodyOf(route, call)];
  const own = { ...(body && { 'content-type': body.type }), ...call.headers, ...(key && { 'idempotency-key': key }) };
  const token = options.token && typeof options.token === 'object' ? options.token.forCall() : options.token;
  for (let failures = 1, inDoubt = false; ; failures++) {
    try {
      const init = { method: route.method, headers: await headersOf(token, options, own), body: body?.content };
      return await attempt(options, target, init, call);
    } catch (error) {
      if (error instanceof CountersignError) error.idempotencyKey = key;
      if (failures > maxRetries || !isTransient(error) || !mayRetry(error, route.method === 'GET' || key !== undefined))
        throw inDoubt && isRefusedUpFront(error) ? stillInDoubt(error) : error;
      inDoubt ||= key !== undefined && isInDoubt(error);
      await pause(backoffMs(error, failures), call.signal);
    }
  }
}
