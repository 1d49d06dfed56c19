import { LRUCache } from 'lru-cache';
import { ID_PART_LENGTH, streamId } from '#core/ledger';
import type { SubjectKey, Vault } from '#core/vault';

/** The vault subject of the keys and secrets that belong to the deployment as a whole. */
export const DEPLOYMENT_SUBJECT = 'deployment';

const MAX_CACHED_USER_KEYS = 50_000;
const TAG_LENGTH = 8;

/** Derives ids and pseudonyms from the deployment's key, so that every instance always gets the same ones. */
export class Deployment {
  private readonly userKeys = new LRUCache<string, string>({
    max: MAX_CACHED_USER_KEYS,
    memoMethod: (userId) => this.key.digest(`user ${userId}`).slice(0, ID_PART_LENGTH),
  });

  /** The start of `id`, short enough to go on every charge. */
  readonly tag: string;

  constructor(
    private readonly key: SubjectKey,
    vault: Vault,
  ) {
    this.tag = this.id.slice(0, TAG_LENGTH);
    vault.whenDestroyed(() => this.userKeys.clear());
  }

  /** Distinguishes this deployment from others on the same database server. */
  get id(): string {
    return this.key.digest('deployment id').slice(0, ID_PART_LENGTH);
  }

  /** A user's pseudonym in the log. An id gets a new one after each erasure, and `Users` counts those. */
  userKey(userId: string, erasures = 0): string {
    if (erasures === 0) return this.userKeys.memo(userId);
    return this.key.digest(`user-${erasures} ${userId}`).slice(0, ID_PART_LENGTH);
  }

  /** The id of what a request creates. It depends on no clock, so a retry gets the same id. */
  idFor(kind: string, userKey: string, idempotencyKey: string): string {
    return streamId(kind, userKey, this.key.digest(`${kind} ${userKey} ${idempotencyKey}`));
  }
}
