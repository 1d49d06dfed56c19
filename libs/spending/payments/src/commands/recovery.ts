import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { isExternal } from '../domain/checkout.js';
import { findPayment } from '../domain/history.js';
import { streamOf } from '../domain/ids.js';
import { type FoundCharge, type FoundRefund, recoverPayment, recoverRefund } from '../domain/recovery.js';
import { Settler } from './settler.js';

/** Writes a charge that a restore has lost back into the log, from the provider's record of it. */
export class RecoverPayment extends LedgerCommand<FoundCharge> {}

@CommandHandler(RecoverPayment)
export class RecoverPaymentHandler implements ICommandHandler<RecoverPayment> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input, caller }: RecoverPayment): Promise<void> {
    return this.ledger.transact({ stream: streamOf(input.paymentId), decider: recoverPayment, input, origin: caller });
  }
}

/** Writes a lost refund back into the log. Its charge must have ended. */
export class RecoverRefund extends LedgerCommand<Omit<FoundRefund, 'recoveredBy'>> {}

@CommandHandler(RecoverRefund)
export class RecoverRefundHandler implements ICommandHandler<RecoverRefund> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input: refund, caller: origin }: RecoverRefund): Promise<void> {
    const [recoveredBy = { role: 'operator', id: '' }] = origin.actor;
    const input = { ...refund, recoveredBy };
    return this.ledger.transact({ stream: streamOf(refund.paymentId), decider: recoverRefund, input, origin });
  }
}

/**
 * Looks up or cancels a charge that the log has as open, even while the service is paused. A charge at the provider
 * `exceptAt` is left alone. Answers with the name of the provider that has not said how the charge ended, if it has not.
 */
export class EndOpenCharge extends LedgerCommand<{ paymentId: string; exceptAt?: string }, string | undefined> {}

@CommandHandler(EndOpenCharge)
export class EndOpenChargeHandler implements ICommandHandler<EndOpenCharge> {
  constructor(
    private readonly ledger: Ledger,
    private readonly settler: Settler,
  ) {}

  async execute({ input: { paymentId, exceptAt }, caller }: EndOpenCharge): Promise<string | undefined> {
    const payment = await this.ledger.read(streamOf(paymentId), (view) => findPayment(view, paymentId));
    const provider = payment?.authorization?.route.provider;
    if (payment?.status !== 'processing' || provider === exceptAt) return undefined;
    if (isExternal(payment)) return provider;
    const { status } = await this.settler.sendCharge(payment, caller, 'stopped_before_charging');
    return status === 'processing' ? provider : undefined;
  }
}
