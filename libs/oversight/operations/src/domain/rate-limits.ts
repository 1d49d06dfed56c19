import type { Decider, Slice } from '#core/ledger';

type RateLimitEvent =
  | { readonly type: 'RateLimitSet'; readonly keyId: string; readonly perSecond: number }
  | { readonly type: 'RateLimitRemoved'; readonly keyId: string };

/** Requests a second, by the id of each API key that has a limit of its own. */
export const rateLimitsSlice: Slice<Map<string, number>, RateLimitEvent> = {
  name: 'rate-limits',
  version: 1,
  streams: 'org-rate-limits',
  initial: () => new Map(),
  evolve(limits, event) {
    switch (event.type) {
      case 'RateLimitSet':
        limits.set(event.keyId, event.perSecond);
        break;
      case 'RateLimitRemoved':
        limits.delete(event.keyId);
    }
  },
};

/** Without `perSecond`, the key goes back to the default. */
export const setRateLimit: Decider<{ keyId: string; perSecond?: number }, RateLimitEvent> = {
  name: 'SetRateLimit',
  decide(stream, { keyId, perSecond }): RateLimitEvent[] {
    if (stream.state(rateLimitsSlice).get(keyId) === perSecond) return [];
    return [perSecond === undefined ? { type: 'RateLimitRemoved', keyId } : { type: 'RateLimitSet', keyId, perSecond }];
  },
};

/** A token bucket, which holds one second's worth of requests. */
export interface Bucket {
  tokens: number;
  at: number;
}

export function take(bucket: Bucket, perSecond: number, now: number): boolean {
  bucket.tokens = Math.min(perSecond, bucket.tokens + (Math.max(0, now - bucket.at) * perSecond) / 1_000);
  bucket.at = now;
  if (bucket.tokens < 1) return false;
  bucket.tokens--;
  return true;
}
