import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Directory, Users } from '#context/directory';
import { Factors, type Proof, type UserCaller } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { Ledger, userStream } from '#core/ledger';
import { Providers, type References } from '#spending/providers';
import { chooseMerchant, type MerchantChoice, setFreeze, setOwnLimits, setPaymentMethod } from '../domain/controls.js';
import type { Limits } from '../domain/policy.js';

export class SetFreeze extends LedgerCommand<{ frozen: boolean; proof?: Proof }, void, UserCaller> {}

@CommandHandler(SetFreeze)
export class SetFreezeHandler implements ICommandHandler<SetFreeze> {
  constructor(
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { frozen, proof }, caller }: SetFreeze): Promise<void> {
    const input = { frozen, factor: await this.factors.verify(proof, caller, { action: 'unfreeze' }) };
    const stream = userStream(caller.principal.userKey);
    return this.ledger.transact({ stream, decider: setFreeze, input, origin: caller });
  }
}

export class SetOwnLimits extends LedgerCommand<
  { currency: string; limits: Partial<Limits>; proof?: Proof },
  void,
  UserCaller
> {}

@CommandHandler(SetOwnLimits)
export class SetOwnLimitsHandler implements ICommandHandler<SetOwnLimits> {
  constructor(
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { currency, limits, proof }, caller }: SetOwnLimits): Promise<void> {
    const input = {
      currency,
      limits,
      factor: await this.factors.verify(proof, caller, { action: 'set_limits', currency, limits }),
    };
    const stream = userStream(caller.principal.userKey);
    return this.ledger.transact({ stream, decider: setOwnLimits, input, origin: caller });
  }
}

export class ChooseMerchant extends LedgerCommand<
  { merchantId: string; choice: MerchantChoice; proof?: Proof },
  void,
  UserCaller
> {}

@CommandHandler(ChooseMerchant)
export class ChooseMerchantHandler implements ICommandHandler<ChooseMerchant> {
  constructor(
    private readonly directory: Directory,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { merchantId, choice, proof }, caller }: ChooseMerchant): Promise<void> {
    const input = {
      merchantId: this.directory.merchant(merchantId).id,
      choice,
      factor: await this.factors.verify(proof, caller, { action: 'choose_merchant', id: merchantId, choice }),
    };
    const stream = userStream(caller.principal.userKey);
    return this.ledger.transact({ stream, decider: chooseMerchant, input, origin: caller });
  }
}

/** A null `method` detaches the user's payment method. */
export class SetPaymentMethod extends LedgerCommand<{
  userId: string;
  method: (References & { provider: string }) | null;
}> {}

@CommandHandler(SetPaymentMethod)
export class SetPaymentMethodHandler implements ICommandHandler<SetPaymentMethod> {
  constructor(
    private readonly users: Users,
    private readonly providers: Providers,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userId, method }, caller }: SetPaymentMethod): Promise<void> {
    const { stream } = await this.users.byId(userId);
    const input = { route: method && this.providers.routeTo(method.provider, method) };
    const decider = { ...setPaymentMethod, urgent: method === null };
    return this.ledger.transact({ stream, decider, input, origin: caller });
  }
}
