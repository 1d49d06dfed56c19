import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import { Refusal, unavailable } from '#core/refusal';
import { keyDestroyed, Vault } from '#core/vault';
import { type Profile, profileOf, saveUser } from '../domain/profile.js';
import { Users } from '../queries/users.js';

/** Saving the id of an erased user creates a new user, with a stream of their own. */
export class SaveUser extends LedgerCommand<{ userId: string; changes: Partial<Profile> }, Profile> {}

@CommandHandler(SaveUser)
export class SaveUserHandler implements ICommandHandler<SaveUser> {
  constructor(
    private readonly users: Users,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute(command: SaveUser): Promise<Profile> {
    const { userId, changes } = command.input;
    const { current: userKey } = await this.users.pseudonymsOf(userId);
    try {
      await this.vault.ensure(userKey, userId);
      const stream = userStream(userKey);
      return await this.ledger.transact(
        { stream, decider: saveUser, input: changes, origin: command.caller },
        profileOf,
      );
    } catch (error) {
      if (!(error instanceof Refusal && error.code === keyDestroyed().code)) throw error;
      // Another instance may have erased the user a moment ago.
      await this.vault.refresh();
      if (await this.vault.isDestroyed(userKey)) return this.execute(command);
      throw unavailable('erasure_in_progress', 'The user with this id is being erased. Send the same request again.');
    }
  }
}
