import { Injectable } from '@nestjs/common';
import { Ledger, type Origin, userStream } from '#ledger';
import { notFound } from '#refusal';
import { type SubjectKey, Vault } from '#vault';
import { Deployment } from './deployment.js';
import { type Profile, profileOf, saveUser } from './domain/profile.js';

export interface User {
  /** The host's id for the user. It is kept only in the vault, with their key. */
  readonly userId: string;
  /** Their pseudonym in the log. */
  readonly userKey: string;
  readonly stream: string;
  readonly key: SubjectKey;
}

@Injectable()
export class Users {
  constructor(
    private readonly deployment: Deployment,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async save(userId: string, changes: Partial<Profile>, origin: Origin): Promise<Profile> {
    const userKey = this.deployment.userKey(userId);
    await this.vault.ensure(userKey, userId);
    return this.ledger.transact({ stream: userStream(userKey), decider: saveUser, input: changes, origin }, profileOf);
  }

  async profile(userId: string): Promise<Profile> {
    return this.ledger.read((await this.byId(userId)).stream, profileOf);
  }

  byId(userId: string): Promise<User> {
    return this.byKey(this.deployment.userKey(userId));
  }

  /** `subject` names what the caller was looking for, when the key came out of its id. */
  async byKey(userKey: string, subject = 'user'): Promise<User> {
    const key = await this.vault.find(userKey);
    if (!key) throw notFound(subject);
    return { userId: key.label, userKey, stream: userStream(userKey), key };
  }

  /** For a filter, where a user who does not exist simply matches nothing. */
  keyOf(userId: string | undefined): string | undefined {
    return userId === undefined ? undefined : this.deployment.userKey(userId);
  }

  /** Adds the host's user id to rows of a read model, which hold only pseudonyms. */
  named<Item extends { readonly userKey: string }>(
    items: readonly Item[],
  ): Promise<(Omit<Item, 'userKey'> & { userId: string | null })[]> {
    return Promise.all(
      items.map(async ({ userKey, ...item }) => ({ ...item, userId: (await this.vault.find(userKey))?.label || null })),
    );
  }
}
