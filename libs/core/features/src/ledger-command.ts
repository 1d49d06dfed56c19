import { Command } from '@nestjs/cqrs';
import type { Origin } from '#core/ledger';

/** The base of every command on the bus: what is asked, and who asks. */
export abstract class LedgerCommand<Input, Result = void, Caller extends Origin = Origin> extends Command<Result> {
  constructor(
    readonly input: Input,
    readonly caller: Caller,
  ) {
    super();
  }
}
