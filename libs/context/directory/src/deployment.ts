import { LRUCache } from 'lru-cache';
import { ID_PART_LENGTH, type Ledger, streamId, systemOrigin } from '#core/ledger';
import type { SubjectKey, Vault } from '#core/vault';
import { createDeployment, deploymentSlice, wrongVault } from './domain/deployment.js';

/** The vault subject of the keys and secrets that belong to the deployment as a whole. */
export const DEPLOYMENT_SUBJECT = 'deployment';

const MAX_CACHED_USER_KEYS = 50_000;
const TAG_LENGTH = 8;

/** Derives the names that must come out the same on every instance, for ever. */
export class Deployment {
  private readonly userKeys = new LRUCache<string, string>({
    max: MAX_CACHED_USER_KEYS,
    memoMethod: (userId) => this.key.digest(`user ${userId}`).slice(0, ID_PART_LENGTH),
  });

  /** The start of `id`, short enough to go on every charge. */
  readonly tag: string;

  private constructor(private readonly key: SubjectKey) {
    this.tag = this.id.slice(0, TAG_LENGTH);
  }

  /** Refuses a vault other than the log's own: under a new key, every retry would look like a new payment. */
  static async open(vault: Vault, ledger: Ledger): Promise<Deployment> {
    const stream = deploymentSlice.streams;
    const exists = await ledger.read(stream, ({ nextRevision }) => nextRevision > 0);
    const key = await (exists ? vault.find(DEPLOYMENT_SUBJECT) : vault.ensure(DEPLOYMENT_SUBJECT));
    if (!key) throw wrongVault();
    const input = { keyCheck: key.digest('key check') };
    await ledger.transact({ stream, decider: createDeployment, input, origin: systemOrigin('init') });
    const deployment = new Deployment(key);
    vault.whenDestroyed(() => deployment.userKeys.clear());
    return deployment;
  }

  /** Tells this deployment from others that share a server with it. */
  get id(): string {
    return this.key.digest('deployment id').slice(0, ID_PART_LENGTH);
  }

  /** The pseudonym in the log of whoever has that id once it has been erased so many times. `Users` knows how many. */
  userKey(userId: string, erasures = 0): string {
    if (erasures === 0) return this.userKeys.memo(userId);
    return this.key.digest(`user-${erasures} ${userId}`).slice(0, ID_PART_LENGTH);
  }

  /** The id of what a request creates. It depends on no clock, so a retry names the same thing. */
  idFor(kind: string, userKey: string, idempotencyKey: string): string {
    return streamId(kind, userKey, this.key.digest(`${kind} ${userKey} ${idempotencyKey}`));
  }
}
