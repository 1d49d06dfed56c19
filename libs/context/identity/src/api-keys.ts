import { Injectable } from '@nestjs/common';
import { Configuration, type Followed, type Origin } from '#core/ledger';
import {
  type ApiKey,
  issueKeys,
  KEY_ROLES,
  type KeyRole,
  type Keys,
  keysSlice,
  type NewKey,
  revokeKey,
} from './domain/keys.js';
import { newId, newSecret, tokenDigest } from './tokens.js';

/** The only time that `key` is known. */
export interface IssuedKey extends Pick<ApiKey, 'id' | 'role' | 'name'> {
  readonly key: string;
}

@Injectable()
export class ApiKeys {
  private readonly keys: Followed<Keys>;

  constructor(configuration: Configuration) {
    this.keys = configuration.follow(keysSlice);
  }

  /** `evenIfStale` is for calls that can only stop things, where a key revoked seconds ago can do no harm. */
  authenticate(token: string, evenIfStale: boolean): ApiKey | undefined {
    const { byId, idByDigest } = evenIfStale ? this.keys.lastKnown : this.keys.current;
    const key = byId.get(idByDigest.get(tokenDigest(token)) ?? '');
    return key?.revokedAt === undefined ? key : undefined;
  }

  isLive(id: string, evenIfStale: boolean): boolean {
    const key = (evenIfStale ? this.keys.lastKnown : this.keys.current).byId.get(id);
    return key !== undefined && key.revokedAt === undefined;
  }

  /** Also with stale configuration. */
  find(id: string): ApiKey | undefined {
    return this.keys.lastKnown.byId.get(id);
  }

  list(): Iterable<ApiKey> {
    return this.keys.current.byId.values();
  }

  async issue(role: KeyRole, name: string, origin: Origin): Promise<IssuedKey> {
    const issued = mint(role, name);
    await this.keys.change(issueKeys, { keys: [hashed(issued)], onlyIfFirst: false }, origin);
    return issued;
  }

  /** One key for each role, in a deployment that has none. */
  async issueFirst(origin: Origin): Promise<Record<KeyRole, string>> {
    const issued = KEY_ROLES.map((role) => mint(role, `first ${role} key`));
    await this.keys.change(issueKeys, { keys: issued.map(hashed), onlyIfFirst: true }, origin);
    return Object.fromEntries(issued.map(({ role, key }) => [role, key])) as Record<KeyRole, string>;
  }

  revoke(id: string, origin: Origin): Promise<void> {
    return this.keys.change(revokeKey, { id }, origin);
  }
}

function mint(role: KeyRole, name: string): IssuedKey {
  return { id: newId('key'), role, name, key: `csk_${newSecret()}` };
}

function hashed({ key, ...described }: IssuedKey): NewKey {
  return { ...described, digest: tokenDigest(key) };
}
