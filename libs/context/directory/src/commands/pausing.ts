import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import {
  type Acceptance,
  type Loss,
  pauseService,
  recordLoss,
  recordRestore,
  type Restore,
  resumeService,
} from '../domain/operations.js';
import { Operations } from '../queries/operations.js';

export class PauseService extends LedgerCommand<Record<string, never>> {}

@CommandHandler(PauseService)
export class PauseServiceHandler implements ICommandHandler<PauseService> {
  constructor(private readonly operations: Operations) {}

  execute({ input, caller }: PauseService): Promise<void> {
    return this.operations.followed.change(pauseService, input, caller);
  }
}

export class RecordRestore extends LedgerCommand<Restore> {}

@CommandHandler(RecordRestore)
export class RecordRestoreHandler implements ICommandHandler<RecordRestore> {
  constructor(private readonly operations: Operations) {}

  execute({ input, caller }: RecordRestore): Promise<void> {
    return this.operations.followed.change(recordRestore, input, caller);
  }
}

export class RecordLoss extends LedgerCommand<Loss> {}

@CommandHandler(RecordLoss)
export class RecordLossHandler implements ICommandHandler<RecordLoss> {
  constructor(private readonly operations: Operations) {}

  execute({ input, caller }: RecordLoss): Promise<void> {
    return this.operations.followed.change(recordLoss, input, caller);
  }
}

/** After a restore, the pause ends only if the operator has `accepted` the differences. */
export class EndPause extends LedgerCommand<{ accepted?: Acceptance }> {}

@CommandHandler(EndPause)
export class EndPauseHandler implements ICommandHandler<EndPause> {
  constructor(private readonly operations: Operations) {}

  execute({ input, caller }: EndPause): Promise<void> {
    return this.operations.followed.change(resumeService, input, caller);
  }
}
