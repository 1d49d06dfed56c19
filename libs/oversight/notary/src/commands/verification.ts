import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { LogCheck, type VerificationStatus } from '../log-check.js';
import { isDivergence } from '../log-tree.js';
import { Notary } from '../notary.js';

/** Checks the next part of the log at once, starting a pass if none is under way. */
export class VerifyLogNow extends LedgerCommand<object, VerificationStatus> {}

@CommandHandler(VerifyLogNow)
export class VerifyLogNowHandler implements ICommandHandler<VerifyLogNow> {
  constructor(
    private readonly check: LogCheck,
    private readonly notary: Notary,
  ) {}

  async execute(): Promise<VerificationStatus> {
    try {
      await this.check.step('wait', 0);
      await this.notary.sign('wait');
    } catch (error) {
      if (!isDivergence(error)) throw error;
    }
    return this.check.status();
  }
}
