import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Users } from '#context/directory';
import { asActor, type Caller, ownerOf } from '#context/identity';
import { type DomainEvent, type Idempotent, Ledger, type StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { scopedKey, TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { getPayment } from '../domain/history.js';
import { PAYMENT_ID, REFUND_ID } from '../domain/ids.js';
import {
  approveRefund,
  declineRefund,
  getRefund,
  type PaymentRefund,
  readRefundReason,
  requestRefund,
  stopRefund,
} from '../domain/refunds.js';
import { FactFinder } from '../fact-finder.js';
import { PaymentPresenter } from '../queries/payment-presenter.js';
import type { RefundView } from '../queries/views.js';
import { fingerprintOf } from './fingerprint.js';
import { NewsRecorder } from './news-recorder.js';
import { Settler } from './settler.js';

function decidedRefund(
  refundId: string,
): (stream: StreamView, events: readonly DomainEvent[]) => Idempotent<PaymentRefund> {
  return (stream, events) => ({ result: getRefund(stream, refundId), replayed: events.length === 0 });
}

function requireCurrency(stream: StreamView, paymentId: string, expected: string): void {
  const { currency } = getPayment(stream, paymentId).intent;
  if (currency !== expected)
    throw new Refusal('unprocessable', 'currency_mismatch', `The payment was made in ${currency}.`);
}

interface RefundTerms {
  readonly paymentId: string;
  readonly amountMinor: number;
  readonly reason: string;
  /** Only checked against the payment's currency. */
  readonly currency?: string;
  readonly idempotencyKey: string;
}

/** A refund by finance or the host is paid at once, up to the approval threshold. Any other waits for finance. */
export class RequestRefund extends LedgerCommand<RefundTerms, Idempotent<RefundView>, Caller> {}

@CommandHandler(RequestRefund)
export class RequestRefundHandler implements ICommandHandler<RequestRefund> {
  constructor(
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly tasks: TaskContext,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly news: NewsRecorder,
    private readonly settler: Settler,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({
    input: { paymentId, amountMinor, reason, currency, idempotencyKey },
    caller,
  }: RequestRefund): Promise<Idempotent<RefundView>> {
    const { userKey, stream, key } = await this.users.holderOf(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    if (currency !== undefined) await this.ledger.read(stream, (view) => requireCurrency(view, paymentId, currency));
    const { role } = caller.principal;
    // The roles that pay out share their keys, so a retry by the other is no second refund. Those that only ask have
    // their own, so that an agent cannot take one that finance will use.
    const keyspace = role === 'app' ? 'finance' : role;
    if (keyspace === 'finance') await this.news.askAboutDisputesBriefly(paymentId);
    const refundId = this.deployment.idFor(
      REFUND_ID.prefix,
      userKey,
      `${keyspace} ${scopedKey(caller, idempotencyKey)}`,
    );
    const input = {
      refundId,
      paymentId,
      amountMinor,
      // Nothing personal is kept about a user who has been erased, not even this.
      fingerprint: key ? fingerprintOf(key, [paymentId, amountMinor, reason]) : '',
      sealedReason: key?.seal(reason, refundId) ?? '',
      requestedBy: asActor(caller.principal),
      task: this.tasks.claimOf(caller),
      policy: this.facts.policyUnlessPaused,
    };
    const { result, replayed } = await this.ledger.transact(
      { stream, decider: requestRefund, input, origin: caller },
      decidedRefund(refundId),
    );
    const { refund, payment } = replayed ? result : await this.settler.refund(result, caller);
    return { result: this.presenter.refund(refund, payment), replayed };
  }
}

export class ReviewRefund extends LedgerCommand<
  { refundId: string; verdict: 'approve' | 'decline' },
  RefundView,
  Caller
> {}

@CommandHandler(ReviewRefund)
export class ReviewRefundHandler implements ICommandHandler<ReviewRefund> {
  constructor(
    private readonly users: Users,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly news: NewsRecorder,
    private readonly settler: Settler,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { refundId, verdict }, caller }: ReviewRefund): Promise<RefundView> {
    const { stream } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    if (verdict === 'approve') {
      const { refund } = await this.ledger.read(stream, (view) => getRefund(view, refundId));
      await this.news.askAboutDisputesBriefly(refund.paymentId);
    }
    const input = {
      refundId,
      by: asActor(caller.principal),
      policy: this.facts.policyUnlessPaused,
    };
    const decider = verdict === 'approve' ? approveRefund : declineRefund;
    const { result, replayed } = await this.ledger.transact(
      { stream, decider, input, origin: caller },
      decidedRefund(refundId),
    );
    const { refund, payment } = replayed ? result : await this.settler.refund(result, caller);
    return this.presenter.refund(refund, payment);
  }
}

export class CancelRefund extends LedgerCommand<{ refundId: string }, RefundView, Caller> {}

@CommandHandler(CancelRefund)
export class CancelRefundHandler implements ICommandHandler<CancelRefund> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly settler: Settler,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { refundId }, caller }: CancelRefund): Promise<RefundView> {
    const { stream } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    const command = { stream, decider: stopRefund, input: { refundId }, origin: caller };
    const stopped = await this.ledger.transact(command, (view) => getRefund(view, refundId));
    const { refund, payment } = await this.settler.refund(stopped, caller);
    return this.presenter.refund(refund, payment);
  }
}

export class ReadRefundReason extends LedgerCommand<{ refundId: string }, RefundView, Caller> {}

@CommandHandler(ReadRefundReason)
export class ReadRefundReasonHandler implements ICommandHandler<ReadRefundReason> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { refundId }, caller }: ReadRefundReason): Promise<RefundView> {
    const { stream, key } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    const command = { stream, decider: readRefundReason, input: { refundId }, origin: caller };
    const { refund, payment } = await this.ledger.transact(command, (view) => getRefund(view, refundId));
    return this.presenter.refund(refund, payment, key);
  }
}
