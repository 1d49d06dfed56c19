import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import pLimit from 'p-limit';
import { Ledger, type Origin, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { ORGANISATION_KEY } from '#context/tasks';
import { Features } from '#core/features';
import { Vault } from '#core/vault';
import { completeErasure, ErasureRules, erasureStatus } from '../domain/erasure.js';
import { type ErasedUser, erasedUsers, ErasureList } from '../erasure-list.js';
import type { ErasureView } from '../queries/erasures.js';

const REAPPLIED_AT_ONCE = 32;

export interface Reapplied {
  /** The erasures that the lists and the vault know of. */
  readonly known: number;
  /** How many of those erasures the log did not have. */
  readonly reapplied: number;
}

/** Destroys an erased user's key, and what is kept of them outside the log. Every step may be repeated after a crash. */
@Injectable()
export class Shredder {
  constructor(
    private readonly vault: Vault,
    private readonly ledger: Ledger,
    private readonly rules: ErasureRules,
    private readonly features: Features,
    private readonly services: ModuleRef,
    private readonly list: ErasureList,
  ) {}

  /** Completes an erasure that is `erasing`. It stays so while a reader, such as a backup, keeps an old copy of the key. */
  async finish(view: ErasureView, origin: Origin): Promise<ErasureView> {
    if (view.status !== 'erasing') return view;
    const erased = { userKey: view.pseudonym, at: Date.parse(view.erasedAt ?? '') };
    await this.destroy(erased);
    await this.list.add([erased]);
    if (!(await this.vault.scrub())) return view;
    await this.complete(erased, origin);
    return { ...view, status: 'erased' };
  }

  /** Erases each of these users whom the log or the vault has brought back. */
  async eraseAgain(known: ReadonlyMap<string, ErasedUser>, origin: Origin): Promise<Reapplied> {
    if (known.has(ORGANISATION_KEY))
      throw new Refusal('invalid', 'erasure_list_invalid', 'The list names the organisation, which cannot be erased.');

    const limit = pLimit(REAPPLIED_AT_ONCE);
    const unfinished: ErasedUser[] = [];
    let reapplied = 0;
    await limit.map(known.values(), async (erased) => {
      const command = { stream: userStream(erased.userKey), decider: this.rules.reapply, input: {}, origin };
      const { status, isNew } = await this.ledger.transact(command, (stream, events) => ({
        status: erasureStatus(stream),
        isNew: events.length > 0,
      }));
      if (isNew) reapplied++;
      if (status === 'erased' && (await this.vault.isDestroyed(erased.userKey))) return;
      await this.destroy(erased);
      unfinished.push(erased);
    });
    // A process that follows the vault makes its own list whole, and this command may have no disk to write to.
    if (this.list.isShared) await this.list.complete(erasedUsers(this.vault));
    // While an old copy of a key is still in use, the erasure job completes these later.
    if (await this.vault.scrub()) await limit.map(unfinished, (erased) => this.complete(erased, origin));
    return { known: known.size, reapplied };
  }

  private async destroy({ userKey, at }: ErasedUser): Promise<void> {
    await this.vault.destroy(userKey, at);
    for (const purger of this.features.all('purgers'))
      await this.services.get(purger, { strict: false }).purge(userKey);
  }

  private complete({ userKey }: ErasedUser, origin: Origin): Promise<void> {
    return this.ledger.transact({ stream: userStream(userKey), decider: completeErasure, input: {}, origin });
  }
}
