import { Logger } from '@nestjs/common';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import { ErasureRules, type OwnRequest, withdrawErasure } from '../domain/erasure.js';
import { Erasures, type ErasureView } from '../queries/erasures.js';
import { Shredder } from './shredder.js';

export interface ErasureSubject extends OwnRequest {
  readonly userKey: string;
}

/** Erases the user now if nothing stands in the way, and otherwise as soon as nothing does. */
export class RequestErasure extends LedgerCommand<ErasureSubject, ErasureView> {}

@CommandHandler(RequestErasure)
export class RequestErasureHandler implements ICommandHandler<RequestErasure> {
  constructor(
    private readonly erasures: Erasures,
    private readonly rules: ErasureRules,
    private readonly shredder: Shredder,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userKey, ...request }, caller }: RequestErasure): Promise<ErasureView> {
    const input = { ...this.erasures.facts(), ...request };
    const view = await this.ledger.transact(
      { stream: userStream(userKey), decider: this.rules.request, input, origin: caller },
      (stream) => this.erasures.view(userKey, stream),
    );
    // The request is recorded and the user's session has ended, so they could not ask again. The job finishes the erasure.
    return this.shredder.finish(view, caller).catch((error: unknown) => {
      new Logger(RequestErasure.name).error(`The erasure of ${userKey} is left to the job`, error);
      return view;
    });
  }
}

export class WithdrawErasure extends LedgerCommand<ErasureSubject, ErasureView> {}

@CommandHandler(WithdrawErasure)
export class WithdrawErasureHandler implements ICommandHandler<WithdrawErasure> {
  constructor(
    private readonly erasures: Erasures,
    private readonly ledger: Ledger,
  ) {}

  execute({ input: { userKey, ...input }, caller }: WithdrawErasure): Promise<ErasureView> {
    return this.ledger.transact(
      { stream: userStream(userKey), decider: withdrawErasure, input, origin: caller },
      (stream) => this.erasures.view(userKey, stream),
    );
  }
}

/** Takes a requested erasure as far as it can go. */
export class ProceedWithErasure extends LedgerCommand<{ userKey: string }, ErasureView> {}

@CommandHandler(ProceedWithErasure)
export class ProceedWithErasureHandler implements ICommandHandler<ProceedWithErasure> {
  constructor(
    private readonly erasures: Erasures,
    private readonly rules: ErasureRules,
    private readonly shredder: Shredder,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userKey }, caller }: ProceedWithErasure): Promise<ErasureView> {
    const input = this.erasures.facts();
    const view = await this.ledger.transact(
      { stream: userStream(userKey), decider: this.rules.proceed, input, origin: caller },
      (stream) => this.erasures.view(userKey, stream),
    );
    return this.shredder.finish(view, caller);
  }
}
