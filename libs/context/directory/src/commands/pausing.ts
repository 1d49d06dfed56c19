import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import {
  type RestoreAcceptance,
  type Loss,
  pauseService,
  recordLoss,
  recordRestore,
  type Restore,
  resumeService,
} from '../domain/service-state.js';
import { ServiceState } from '../queries/service-state.js';

export class PauseService extends LedgerCommand<Record<string, never>> {}

@CommandHandler(PauseService)
export class PauseServiceHandler implements ICommandHandler<PauseService> {
  constructor(private readonly serviceState: ServiceState) {}

  execute({ input, caller }: PauseService): Promise<void> {
    return this.serviceState.followed.change(pauseService, input, caller);
  }
}

export class RecordRestore extends LedgerCommand<Restore> {}

@CommandHandler(RecordRestore)
export class RecordRestoreHandler implements ICommandHandler<RecordRestore> {
  constructor(private readonly serviceState: ServiceState) {}

  execute({ input, caller }: RecordRestore): Promise<void> {
    return this.serviceState.followed.change(recordRestore, input, caller);
  }
}

export class RecordLoss extends LedgerCommand<Loss> {}

@CommandHandler(RecordLoss)
export class RecordLossHandler implements ICommandHandler<RecordLoss> {
  constructor(private readonly serviceState: ServiceState) {}

  execute({ input, caller }: RecordLoss): Promise<void> {
    return this.serviceState.followed.change(recordLoss, input, caller);
  }
}

/** After a restore, the pause ends only if the operator has `accepted` the differences. */
export class EndPause extends LedgerCommand<{ accepted?: RestoreAcceptance }> {}

@CommandHandler(EndPause)
export class EndPauseHandler implements ICommandHandler<EndPause> {
  constructor(private readonly serviceState: ServiceState) {}

  execute({ input, caller }: EndPause): Promise<void> {
    return this.serviceState.followed.change(resumeService, input, caller);
  }
}
