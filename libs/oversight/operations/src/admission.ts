import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ServiceState, servicePaused } from '#context/directory';
import { ApiKeys, type Principal } from '#context/identity';
import { Configuration, type Followed } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import { type Bucket, rateLimitsSlice, take } from './domain/rate-limits.js';
import { OperationsOptions } from './options.js';

const MAX_BUCKETS = 20_000;

export interface RateLimit {
  readonly perSecond: number;
  readonly isDefault: boolean;
}

/** Applies the rate limits, and suspends the API keys that a restore may have brought back. */
@Injectable()
export class Admission {
  readonly limits: Followed<Map<string, number>>;
  private readonly buckets = new LRUCache<string, Bucket>({
    max: MAX_BUCKETS,
    memoMethod: () => ({ tokens: Infinity, at: 0 }),
  });

  constructor(
    configuration: Configuration,
    private readonly keys: ApiKeys,
    private readonly serviceState: ServiceState,
    private readonly options: OperationsOptions,
    private readonly clock: Clock,
  ) {
    this.limits = configuration.follow(rateLimitsSlice);
  }

  /** Counts the request against the caller's rate on this instance. */
  refusalFor(principal: Principal): Refusal | undefined {
    const { RATE_LIMIT_PER_KEY, RATE_LIMIT_PER_SESSION } = this.options.values;
    const { role, id } = principal;
    const perSecond = role === 'user' ? RATE_LIMIT_PER_SESSION : (this.limits.lastKnown.get(id) ?? RATE_LIMIT_PER_KEY);
    // One agent serves every user, and its loop for one must not use up its rate for the others.
    const bucket = role === 'agent' ? `${principal.userKey} ${id}` : id;
    if (!take(this.buckets.memo(bucket), perSecond, this.clock.now())) {
      const message = `This credential may make ${perSecond} requests a second. Nothing was recorded.`;
      return new Refusal('too_many', 'rate_limited', message, { retryAfterSeconds: 1 });
    }
    if (!this.isSuspended(principal)) return undefined;
    return servicePaused(
      'The log has lost commits, in a restore or a failover, and one may have revoked this key. It works again once an operator has run `countersign compare` and `countersign resume`.',
    );
  }

  /** A key from before a restore is suspended until an operator has said that the lost commits did not revoke it. */
  isSuspended({ id }: Principal): boolean {
    const { unchecked } = this.serviceState.lastKnown;
    return unchecked !== undefined && (this.keys.find(id)?.createdAt ?? Infinity) <= unchecked.restoredAt;
  }

  limitOf(keyId: string): RateLimit {
    if (!this.keys.find(keyId)) throw notFound('key');
    const own = this.limits.current.get(keyId);
    return { perSecond: own ?? this.options.values.RATE_LIMIT_PER_KEY, isDefault: own === undefined };
  }
}
