import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ServiceState } from '#context/directory';
import { LedgerCommand } from '#core/features';
import type { JobResult } from '#core/jobs';
import { Ledger, type Origin, type StreamView } from '#core/ledger';
import { DAY_MS } from '#core/time';
import { chargeOrderOf } from '../domain/charge-order.js';
import { isExternal, lapseAuthorization } from '../domain/checkout.js';
import { expireConfirmation } from '../domain/confirm.js';
import { causeToCancel } from '../domain/execution.js';
import { getPayment } from '../domain/history.js';
import { streamOf } from '../domain/ids.js';
import type { Payment } from '../domain/payment.js';
import { getRefund, stopRefund } from '../domain/refunds.js';
import { nextTransfer, openTransfer, recordTransfer, requestTransfer } from '../domain/transfers.js';
import { FactFinder } from '../fact-finder.js';
import { NewsRecorder } from './news-recorder.js';
import { Settler } from './settler.js';

/** A refund that its provider has not accepted for this long is stopped. */
const RETRY_REFUND_FOR_MS = 7 * DAY_MS;

/** Work that a job does for a payment goes into that payment's trace. */
const inTraceOf = ({ traceId }: Payment, { actor }: Origin): Origin => ({ actor, traceId });

/** Finishes a charge that a crash or a timeout left open. */
export class SettleCharge extends LedgerCommand<{ paymentId: string }, JobResult> {}

@CommandHandler(SettleCharge)
export class SettleChargeHandler implements ICommandHandler<SettleCharge> {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly settler: Settler,
  ) {}

  async execute({ input: { paymentId }, caller }: SettleCharge): Promise<JobResult> {
    if (this.settler.isInFlight(paymentId)) return 'later';
    const { payment, cause } = await this.ledger.read(streamOf(paymentId), (stream) => {
      const found = getPayment(stream, paymentId);
      return { payment: found, cause: causeToCancel(stream, found, this.facts.about(found.intent)) };
    });
    if (payment.status !== 'processing' || isExternal(payment)) return 'done';
    // After a failover the log may lack an earlier attempt, so a pause that is a few seconds old must not be missed.
    await this.serviceState.followed.refresh();
    if (this.serviceState.isPaused) return 'later';
    const settled = await this.settler.sendCharge(payment, inTraceOf(payment, caller), cause);
    return settled.status === 'processing' ? 'later' : 'done';
  }
}

/** Finishes a refund that a crash or a timeout left open. */
export class SettleRefund extends LedgerCommand<{ refundId: string }, JobResult> {}

@CommandHandler(SettleRefund)
export class SettleRefundHandler implements ICommandHandler<SettleRefund> {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
    private readonly settler: Settler,
  ) {}

  async execute({ input: { refundId }, caller }: SettleRefund): Promise<JobResult> {
    if (this.settler.isInFlight(refundId)) return 'later';
    const stream = streamOf(refundId);
    const [subject, now] = await this.ledger.read(stream, (view) => [getRefund(view, refundId), view.now] as const);
    if (subject.refund.status !== 'processing' || isExternal(subject.payment)) return 'done';
    if (this.serviceState.isPaused) return 'later';
    const origin = inTraceOf(subject.payment, caller);
    const { status, unknownSince = now } = (await this.settler.sendRefund(subject, origin, now)).refund;
    if (status !== 'processing') return 'done';
    if (now >= unknownSince + RETRY_REFUND_FOR_MS)
      await this.ledger.transact({ stream, decider: stopRefund, input: { refundId, overdue: true }, origin });
    return 'later';
  }
}

/** Brings a merchant's share of a destination charge to what it should be, after one of its refunds has failed. */
export class SettleTransfer extends LedgerCommand<{ paymentId: string }, JobResult> {}

@CommandHandler(SettleTransfer)
export class SettleTransferHandler implements ICommandHandler<SettleTransfer> {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
    private readonly news: NewsRecorder,
    private readonly settler: Settler,
  ) {}

  async execute({ input: { paymentId }, caller }: SettleTransfer): Promise<JobResult> {
    const stream = streamOf(paymentId);
    const current = (view: StreamView): Payment => getPayment(view, paymentId);
    let payment = await this.ledger.read(stream, current);
    const origin = inTraceOf(payment, caller);
    if (nextTransfer(payment) && !this.serviceState.isPaused) {
      // A dispute is a common reason for a refund to fail, and its news may come second.
      await this.news.askAboutDisputes(payment);
      payment = await this.ledger.transact({ stream, decider: requestTransfer, input: { paymentId }, origin }, current);
    }
    if (this.serviceState.isPaused) return 'later';
    const transfer = openTransfer(payment);
    if (!transfer) return 'done';

    const { transferId, amountMinor, reverses } = transfer;
    const charge = chargeOrderOf(payment);
    const outcome = await this.settler.ask('transfer', transferId, charge.route, origin, (provider) => {
      if (!provider.transfer) throw new Error(`${provider.name} makes no transfers`);
      return provider.transfer({ transferId, amountMinor, reverses, charge });
    });
    await this.ledger.transact({ stream, decider: recordTransfer, input: { paymentId, transferId, outcome }, origin });
    return outcome.status === 'unknown' ? 'later' : 'done';
  }
}

/** Records that a confirmation, or an authorization for the host's checkout, has run out of time. */
export class TimeOutPayment extends LedgerCommand<{ paymentId: string }> {}

@CommandHandler(TimeOutPayment)
export class TimeOutPaymentHandler implements ICommandHandler<TimeOutPayment> {
  constructor(private readonly ledger: Ledger) {}

  async execute({ input: { paymentId }, caller }: TimeOutPayment): Promise<void> {
    const stream = streamOf(paymentId);
    const payment = await this.ledger.read(stream, (view) => getPayment(view, paymentId));
    const decider = payment.status === 'needs_confirmation' ? expireConfirmation : lapseAuthorization;
    await this.ledger.transact({ stream, decider, input: { paymentId }, origin: inTraceOf(payment, caller) });
  }
}
