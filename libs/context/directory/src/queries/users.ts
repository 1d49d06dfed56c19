import { Injectable } from '@nestjs/common';
import { Ledger, userStream } from '#core/ledger';
import { notFound } from '#core/refusal';
import { keyDestroyed, type SubjectKey, Vault } from '#core/vault';
import { Deployment } from '../deployment.js';
import { type Profile, profileOf } from '../domain/profile.js';

export interface User {
  /** The host's id for the user. It is kept only in the vault, with their key. */
  readonly userId: string;
  /** Their pseudonym in the log. */
  readonly userKey: string;
  readonly stream: string;
  readonly key: SubjectKey;
}

/** The owner of payment records, which outlast an erasure. An erased user has neither an id nor a key. */
export interface RecordHolder extends Pick<User, 'userKey' | 'stream'> {
  readonly userId: string | null;
  readonly key?: SubjectKey;
}

@Injectable()
export class Users {
  constructor(
    private readonly deployment: Deployment,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async profile(userId: string): Promise<Profile> {
    return this.ledger.read((await this.byId(userId)).stream, profileOf);
  }

  async byId(userId: string): Promise<User> {
    const userKey = this.deployment.userKey(userId);
    const key = await this.vault.find(userKey);
    if (!key) return this.byKey((await this.pseudonymsOf(userId)).current);
    return { userId: key.label, userKey, stream: userStream(userKey), key };
  }

  /** `subject` names what the caller was looking for, when the key came out of its id. */
  async byKey(userKey: string, subject = 'user'): Promise<User> {
    const key = await this.vault.find(userKey);
    if (!key) throw (await this.vault.isDestroyed(userKey)) ? keyDestroyed() : notFound(subject);
    return { userId: key.label, userKey, stream: userStream(userKey), key };
  }

  /** Like `byKey`, but also finds a user who was erased or lost in a restore, whose payments can still be refunded. */
  async holderOf(userKey: string, subject: string): Promise<RecordHolder> {
    if (await this.vault.find(userKey)) return this.byKey(userKey, subject);
    return { userId: null, userKey, stream: userStream(userKey) };
  }

  /** The pseudonym to filter a search by. An unknown or erased user is not an error, and matches nothing. */
  async keyOf(userId: string | undefined): Promise<string | undefined> {
    return userId === undefined ? undefined : (await this.pseudonymsOf(userId)).current;
  }

  /** The pseudonym of whoever has the id, or had it last. */
  async lastKeyOf(userId: string): Promise<string> {
    const { current, erased } = await this.pseudonymsOf(userId);
    const userKey = (await this.vault.find(current)) ? current : erased;
    if (userKey === undefined) throw notFound('user');
    return userKey;
  }

  /** Adds the host's user id to rows of a read model, which hold only pseudonyms. */
  named<Item extends { readonly userKey: string }>(
    items: readonly Item[],
  ): Promise<(Omit<Item, 'userKey'> & { userId: string | null })[]> {
    return Promise.all(
      items.map(async ({ userKey, ...item }) => ({ ...item, userId: (await this.vault.find(userKey))?.label || null })),
    );
  }

  /** The id's first pseudonym that has not been erased, and the one before it. */
  async pseudonymsOf(userId: string): Promise<{ current: string; erased?: string }> {
    for (let erasures = 0, erased: string | undefined; ; erasures++) {
      const current = this.deployment.userKey(userId, erasures);
      if (!(await this.vault.isDestroyed(current))) return { current, erased };
      erased = current;
    }
  }
}
