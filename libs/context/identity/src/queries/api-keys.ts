import { Injectable } from '@nestjs/common';
import { Configuration, type Followed } from '#core/ledger';
import { type ApiKey, type Keys, keysSlice } from '../domain/keys.js';
import { tokenDigest } from '../tokens.js';

@Injectable()
export class ApiKeys {
  readonly followed: Followed<Keys>;

  constructor(configuration: Configuration) {
    this.followed = configuration.follow(keysSlice);
  }

  /** `evenIfStale` is for calls that can only stop things, where a key revoked seconds ago can do no harm. */
  authenticate(token: string, evenIfStale: boolean): ApiKey | undefined {
    const { byId, idByDigest } = evenIfStale ? this.followed.lastKnown : this.followed.current;
    const key = byId.get(idByDigest.get(tokenDigest(token)) ?? '');
    return key?.revokedAt === undefined ? key : undefined;
  }

  isLive(id: string, evenIfStale: boolean): boolean {
    const key = (evenIfStale ? this.followed.lastKnown : this.followed.current).byId.get(id);
    return key !== undefined && key.revokedAt === undefined;
  }

  /** Works with stale configuration too, so it must not be used to authenticate. */
  find(id: string): ApiKey | undefined {
    return this.followed.lastKnown.byId.get(id);
  }

  list(): Iterable<ApiKey> {
    return this.followed.current.byId.values();
  }
}
