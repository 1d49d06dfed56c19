export interface Route {
  readonly method: string;
  readonly path: string;
  readonly key?: 'required' | 'optional';
  /** The media type of a body that is not JSON. */
  readonly mediaType?: string;
}

export interface CallOptions {
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** The time allowed for each attempt, up to the reply's last byte. */
  readonly timeoutMs?: number;
  readonly maxRetries?: number;
}

export interface Call extends CallOptions {
  readonly path?: Readonly<Record<string, string | undefined>>;
  readonly query?: Readonly<Record<string, string | number | boolean | readonly string[] | null | undefined>>;
  readonly body?: unknown;
  readonly idempotencyKey?: string;
}

/** An id often comes from a model. Escaping leaves dots alone, and a URL would resolve them to another route. */
function segmentOf(name: string, value: string | undefined): string {
  if (value === undefined || /^\.{0,2}$/.test(value))
    throw new TypeError(`The path's ${name} must be an id, but is ${JSON.stringify(value)}.`);
  return encodeURIComponent(value);
}

export function targetOf(route: Route, { path = {}, query = {} }: Call): string {
  const target = route.path.replace(/\{(\w+)\}/g, (_, name: string) => segmentOf(name, path[name]));
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((item): [string, string] => [name, String(item)]),
  );
  return pairs.length > 0 ? `${target}?${new URLSearchParams(pairs).toString()}` : target;
}

/** Avoids `randomUUID`, which browsers withhold from pages served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/**
 * Where money moves, the key has to be the caller's: one made up here would be lost with the caller's process, and
 * the next run would pay again. Elsewhere a random one makes retrying safe.
 */
export function keyOf(route: Route, { idempotencyKey }: Call): string | undefined {
  if (route.key === undefined) return undefined;
  if (idempotencyKey === undefined && route.key === 'optional') return randomKey();
  if (!/^[!-~]([ -~]{0,253}[!-~])?$/.test(idempotencyKey ?? ''))
    throw new TypeError('idempotencyKey must be 1 to 255 printable ASCII characters, the same on every try.');
  return idempotencyKey;
}

export function bodyOf(route: Route, { body }: Call): { content: string | Blob; type: string } | undefined {
  if (body === undefined) return undefined;
  if (route.mediaType !== undefined) return { content: body as Blob, type: route.mediaType };
  return { content: JSON.stringify(body), type: 'application/json' };
}
