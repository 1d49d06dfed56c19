import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import pLimit from 'p-limit';
import { isErased } from '#context/directory';
import { Ledger, type Origin, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { ORGANISATION_KEY } from '#context/tasks';
import { Features, type Purger } from '#core/features';
import { Vault } from '#core/vault';
import { completeErasure, ErasureRules, erasureStatus } from '../domain/erasure.js';
import { ErasureList, type ErasedUser } from '../erasure-list.js';

const REAPPLIED_AT_ONCE = 32;

@Injectable()
export class Purgers {
  constructor(
    private readonly features: Features,
    private readonly services: ModuleRef,
  ) {}

  get all(): Purger[] {
    return this.features.all('purgers').map((purger) => this.services.get(purger, { strict: false }));
  }
}

export interface Reapplied {
  /** The erasures that the lists and the vault know of. */
  readonly known: number;
  /** Those of them that the log did not have. */
  readonly reapplied: number;
}

/** Does what `UserErased` promises. Every step may be repeated, so a crash anywhere is mended by starting again. */
@Injectable()
export class Shredder {
  constructor(
    private readonly vault: Vault,
    private readonly ledger: Ledger,
    private readonly rules: ErasureRules,
    private readonly purgers: Purgers,
    private readonly list: ErasureList,
  ) {}

  /** For a user whose stream has `UserErased`. False while a reader, such as a backup, keeps an old copy of the key. */
  async shred(erased: ErasedUser, origin: Origin): Promise<boolean> {
    await this.destroy(erased);
    await this.list.add([erased]);
    if (!(await this.vault.scrub())) return false;
    await this.complete(erased, origin);
    return true;
  }

  /** After a restore. It also goes by the vault's own tombstones, since the vault may be newer than the log. */
  async reapply(files: readonly string[], origin: Origin): Promise<Reapplied> {
    const known = new Map<string, ErasedUser>();
    for (const file of files) for (const [userKey, erased] of await this.list.read(file)) known.set(userKey, erased);
    for await (const erased of this.erased()) known.set(erased.userKey, erased);
    return this.eraseAgain(known, origin);
  }

  /**
   * After a failover, by this process's own list and by the vault. Nobody has chosen the list, and a drill could have
   * written to it, so a line counts only if it is from the lost time or the log bears it out.
   */
  async reapplySince(since: number, origin: Origin): Promise<Reapplied> {
    const listed = await this.list.current();
    const known = new Map([...listed].filter(([, { at }]) => at >= since));
    for await (const erased of this.erased()) {
      listed.delete(erased.userKey);
      if (erased.at >= since) known.set(erased.userKey, erased);
    }
    for (const [userKey, erased] of listed)
      if (await this.ledger.read(userStream(userKey), isErased)) known.set(userKey, erased);
    return this.eraseAgain(known, origin);
  }

  private async eraseAgain(known: ReadonlyMap<string, ErasedUser>, origin: Origin): Promise<Reapplied> {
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
    if (this.list.isShared) await this.completeList();
    // Otherwise the job finishes them.
    if (await this.vault.scrub()) await limit.map(unfinished, (erased) => this.complete(erased, origin));
    return { known: known.size, reapplied };
  }

  /** Makes the list if there is none, and adds any erasure that it lacks. */
  completeList(): Promise<void> {
    return this.list.complete(this.erased());
  }

  /** The list, as the vault has it. */
  async *lines(): AsyncGenerator<string> {
    for await (const erased of this.erased()) yield this.list.lineOf(erased);
  }

  private async *erased(): AsyncGenerator<ErasedUser> {
    for await (const { subject, at } of this.vault.tombstones()) yield { userKey: subject, at };
  }

  private async destroy({ userKey, at }: ErasedUser): Promise<void> {
    await this.vault.destroy(userKey, at);
    for (const purger of this.purgers.all) await purger.purge(userKey);
  }

  private complete({ userKey }: ErasedUser, origin: Origin): Promise<void> {
    return this.ledger.transact({ stream: userStream(userKey), decider: completeErasure, input: {}, origin });
  }
}
