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

/** Writes a lost refund back into the log. Answers false, and does not record it, if its charge is still open. */
export class RecoverRefund extends LedgerCommand<Omit<FoundRefund, 'recoveredBy'>, boolean> {}

@CommandHandler(RecoverRefund)
export class RecoverRefundHandler implements ICommandHandler<RecoverRefund> {
  constructor(
    private readonly ledger: Ledger,
    private readonly settler: Settler,
  ) {}

  async execute({ input, caller: origin }: RecoverRefund): Promise<boolean> {
    const stream = streamOf(input.paymentId);
    const payment = await this.ledger.read(stream, (view) => findPayment(view, input.paymentId));
    // A charge that was open for long, as a bank debit is, can be older than the provider's list. So it is looked up or
    // cancelled here, even though the service is paused.
    if (payment?.status === 'processing') {
      if (isExternal(payment)) return false;
      const { status } = await this.settler.sendCharge(payment, origin, 'stopped_before_charging');
      if (status === 'processing') return false;
    }
    const [recoveredBy = { role: 'operator', id: '' }] = origin.actor;
    await this.ledger.transact({ stream, decider: recoverRefund, input: { ...input, recoveredBy }, origin });
    return true;
  }
}
