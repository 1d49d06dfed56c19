import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Directory, Users } from '#context/directory';
import { type Caller, Factors, type Proof, type UserCaller } from '#context/identity';
import { Ledger, userStream } from '#core/ledger';
import { Providers, type References } from '#spending/providers';
import { chooseMerchant, type MerchantChoice, setFreeze, setOwnLimits, setPaymentMethod } from '../domain/controls.js';
import type { Limits } from '../domain/policy.js';

export class SetFreeze extends Command<void> {
  constructor(
    readonly frozen: boolean,
    readonly proof: Proof | undefined,
    readonly caller: UserCaller,
  ) {
    super();
  }
}

@CommandHandler(SetFreeze)
export class SetFreezeHandler implements ICommandHandler<SetFreeze> {
  constructor(
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ frozen, proof, caller }: SetFreeze): Promise<void> {
    const input = { frozen, factor: await this.factors.verify(proof, caller, { action: 'unfreeze' }) };
    return this.ledger.transact({
      stream: userStream(caller.principal.userKey),
      decider: setFreeze,
      input,
      origin: caller,
    });
  }
}

export class SetOwnLimits extends Command<void> {
  constructor(
    readonly currency: string,
    readonly limits: Partial<Limits>,
    readonly proof: Proof | undefined,
    readonly caller: UserCaller,
  ) {
    super();
  }
}

@CommandHandler(SetOwnLimits)
export class SetOwnLimitsHandler implements ICommandHandler<SetOwnLimits> {
  constructor(
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ currency, limits, proof, caller }: SetOwnLimits): Promise<void> {
    const input = {
      currency,
      limits,
      factor: await this.factors.verify(proof, caller, { action: 'set_limits', currency, limits }),
    };
    return this.ledger.transact({
      stream: userStream(caller.principal.userKey),
      decider: setOwnLimits,
      input,
      origin: caller,
    });
  }
}

export class ChooseMerchant extends Command<void> {
  constructor(
    readonly merchantId: string,
    readonly choice: MerchantChoice,
    readonly proof: Proof | undefined,
    readonly caller: UserCaller,
  ) {
    super();
  }
}

@CommandHandler(ChooseMerchant)
export class ChooseMerchantHandler implements ICommandHandler<ChooseMerchant> {
  constructor(
    private readonly directory: Directory,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ merchantId, choice, proof, caller }: ChooseMerchant): Promise<void> {
    const input = {
      merchantId: this.directory.merchant(merchantId).id,
      choice,
      factor: await this.factors.verify(proof, caller, { action: 'choose_merchant', id: merchantId, choice }),
    };
    return this.ledger.transact({
      stream: userStream(caller.principal.userKey),
      decider: chooseMerchant,
      input,
      origin: caller,
    });
  }
}

export class SetPaymentMethod extends Command<void> {
  constructor(
    readonly userId: string,
    /** Null detaches the user's method. */
    readonly method: (References & { readonly provider: string }) | null,
    readonly caller: Caller,
  ) {
    super();
  }
}

@CommandHandler(SetPaymentMethod)
export class SetPaymentMethodHandler implements ICommandHandler<SetPaymentMethod> {
  constructor(
    private readonly users: Users,
    private readonly providers: Providers,
    private readonly ledger: Ledger,
  ) {}

  async execute({ userId, method, caller }: SetPaymentMethod): Promise<void> {
    const { stream } = await this.users.byId(userId);
    const input = { route: method && this.providers.routeTo(method.provider, method) };
    const decider = { ...setPaymentMethod, urgent: method === null };
    return this.ledger.transact({ stream, decider, input, origin: caller });
  }
}
