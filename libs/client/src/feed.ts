import type { CountersignError } from './errors.js';
import type { Operations, Schemas } from './generated/types.js';
import type { CallOptions } from './request.js';
import { backoffMs, isTransient, pause } from './retry.js';

/** A poll ends before the minute after which many proxies cut an idle request. */
const POLL_SECONDS = 25;
const POLL_TIMEOUT_MS = (POLL_SECONDS + 15) * 1_000;

type FeedQuery = NonNullable<Operations['followFeed']['query']>;

export interface FollowOptions extends Omit<FeedQuery, 'waitSeconds' | 'cursor'> {
  /** Where to start. Null counts as no cursor, because that is what a store gives for a missing value. */
  readonly cursor?: string | null;
  readonly signal?: AbortSignal;
  /** Called for each failure after which the feed will be tried again. */
  readonly onError?: (error: CountersignError) => void;
}

export async function* follow(
  read: (request: { query: FeedQuery } & CallOptions) => Promise<Schemas['FeedItems']>,
  { signal, onError, cursor: stored, ...filter }: FollowOptions = {},
): AsyncGenerator<Schemas['FeedItem'], void> {
  for (let cursor = stored ?? undefined, failures = 0; ;) {
    // The first read does not wait, because if it were cut off, a retry from "now" would skip what happened in between.
    const query = { ...filter, cursor, waitSeconds: cursor === undefined ? 0 : POLL_SECONDS };
    let page: Schemas['FeedItems'];
    try {
      page = await read({ query, signal, maxRetries: 0, timeoutMs: POLL_TIMEOUT_MS });
    } catch (error) {
      if (!isTransient(error)) throw error;
      onError?.(error);
      await pause(backoffMs(error, ++failures), signal);
      continue;
    }
    yield* page.items;
    [cursor, failures] = [page.nextCursor, 0];
  }
}
