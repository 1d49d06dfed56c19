import type { Decider, Slice } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';

export const KEY_ROLES = ['admin', 'app', 'orchestrator', 'finance', 'auditor', 'reviewer'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export interface ApiKey {
  readonly id: string;
  readonly role: KeyRole;
  readonly name: string;
  readonly createdAt: number;
  readonly revokedAt?: number;
}

export interface NewKey extends Pick<ApiKey, 'id' | 'role' | 'name'> {
  readonly digest: string;
}

type KeyEvent = ({ readonly type: 'ApiKeyIssued' } & NewKey) | { readonly type: 'ApiKeyRevoked'; readonly id: string };

export interface Keys {
  byId: Map<string, ApiKey>;
  idByDigest: Map<string, string>;
}

export const keysSlice: Slice<Keys, KeyEvent> = {
  name: 'keys',
  version: 1,
  streams: 'org-keys',
  initial: () => ({ byId: new Map(), idByDigest: new Map() }),
  evolve({ byId, idByDigest }, event, at) {
    switch (event.type) {
      case 'ApiKeyIssued':
        byId.set(event.id, { id: event.id, role: event.role, name: event.name, createdAt: at });
        idByDigest.set(event.digest, event.id);
        break;
      case 'ApiKeyRevoked': {
        const key = byId.get(event.id);
        if (key) byId.set(key.id, { ...key, revokedAt: at });
      }
    }
  },
};

export const issueKeys: Decider<{ keys: readonly NewKey[]; onlyIfFirst: boolean }, KeyEvent> = {
  name: 'IssueApiKeys',
  decide(stream, { keys, onlyIfFirst }) {
    if (onlyIfFirst && stream.state(keysSlice).byId.size > 0) {
      return new Refusal(
        'conflict',
        'already_initialised',
        'This deployment already has its keys. `countersign keys create` makes another.',
      );
    }
    return keys.map((key): KeyEvent => ({ type: 'ApiKeyIssued', ...key }));
  },
};

export const revokeKey: Decider<{ id: string }, KeyEvent> = {
  name: 'RevokeApiKey',
  urgent: true,
  worksRegardless: () => true,
  decide(stream, { id }) {
    const key = stream.state(keysSlice).byId.get(id);
    if (!key) return notFound('key');
    return key.revokedAt === undefined ? [{ type: 'ApiKeyRevoked', id }] : [];
  },
};
