import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { isErased } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import { Vault } from '#core/vault';
import { type ErasedUser, erasedUsers, ErasureList } from '../erasure-list.js';
import { type Reapplied, Shredder } from './shredder.js';

/** After a restore, erases again the users on these lists. The vault's tombstones count too, since it may be newer than the log. */
export class ReapplyErasures extends LedgerCommand<{ lists: readonly string[] }, Reapplied> {}

@CommandHandler(ReapplyErasures)
export class ReapplyErasuresHandler implements ICommandHandler<ReapplyErasures> {
  constructor(
    private readonly list: ErasureList,
    private readonly vault: Vault,
    private readonly shredder: Shredder,
  ) {}

  async execute({ input: { lists }, caller }: ReapplyErasures): Promise<Reapplied> {
    const known = new Map<string, ErasedUser>();
    for (const file of lists) for (const [userKey, erased] of await this.list.read(file)) known.set(userKey, erased);
    for await (const erased of erasedUsers(this.vault)) known.set(erased.userKey, erased);
    return this.shredder.eraseAgain(known, caller);
  }
}

/**
 * After a failover, erases again by this process's own list and by the vault. No operator has chosen that list, and a drill
 * could have written to it, so a line counts only if it is from the lost time or the log confirms it.
 */
export class ReapplyLostErasures extends LedgerCommand<{ since: number }, Reapplied> {}

@CommandHandler(ReapplyLostErasures)
export class ReapplyLostErasuresHandler implements ICommandHandler<ReapplyLostErasures> {
  constructor(
    private readonly list: ErasureList,
    private readonly vault: Vault,
    private readonly shredder: Shredder,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { since }, caller }: ReapplyLostErasures): Promise<Reapplied> {
    const listed = await this.list.current();
    const known = new Map([...listed].filter(([, { at }]) => at >= since));
    for await (const erased of erasedUsers(this.vault)) {
      listed.delete(erased.userKey);
      if (erased.at >= since) known.set(erased.userKey, erased);
    }
    for (const [userKey, erased] of listed)
      if (await this.ledger.read(userStream(userKey), isErased)) known.set(userKey, erased);
    return this.shredder.eraseAgain(known, caller);
  }
}
