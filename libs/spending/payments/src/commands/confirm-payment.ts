import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Users } from '#context/directory';
import { type Caller, Factors, ownerOf, type Proof, type UserCaller } from '#context/identity';
import { Ledger, type StreamView } from '#core/ledger';
import { TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { confirmPayment, faultOfConfirmation, type Shown, withdrawPayment } from '../domain/confirm.js';
import { getPayment } from '../domain/history.js';
import { PAYMENT_ID } from '../domain/ids.js';
import { openActionUrl, type Payment } from '../domain/payment.js';
import { FactFinder } from '../fact-finder.js';
import { PaymentPresenter } from '../queries/payment-presenter.js';
import type { PaymentView } from '../queries/views.js';
import { Settler } from './settler.js';

export class ConfirmPayment extends LedgerCommand<
  { paymentId: string; shown: Shown; proof?: Proof },
  PaymentView,
  UserCaller
> {}

@CommandHandler(ConfirmPayment)
export class ConfirmPaymentHandler implements ICommandHandler<ConfirmPayment> {
  constructor(
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly factors: Factors,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly settler: Settler,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { paymentId, shown, proof }, caller }: ConfirmPayment): Promise<PaymentView> {
    const { stream, userKey, userId } = await this.users.byKey(ownerOf(paymentId, PAYMENT_ID, caller));
    // The payment is checked before the factor, so that a confirmation that cannot succeed costs the user no attempt and no code.
    const { intent } = await this.ledger.read(stream, (view) => {
      const payment = getPayment(view, paymentId);
      const fault = faultOfConfirmation(view, payment, shown);
      if (fault) throw fault;
      return payment;
    });
    const factor = await this.factors.verify(proof, caller, { action: 'confirm_payment', id: paymentId, ...shown });
    // No idempotency key holds a newline, so no request can claim this id.
    const followerId = this.deployment.idFor(PAYMENT_ID.prefix, userKey, `\nfollows ${paymentId}`);
    const input = { paymentId, shown, factor, followerId, facts: this.facts.about(intent) };
    const made = (view: StreamView): Payment => getPayment(view, getPayment(view, paymentId).followedBy ?? paymentId);
    const decided = await this.ledger.transact({ stream, decider: confirmPayment, input, origin: caller }, made);
    const payment = await this.settler.charge(decided, caller);
    return { ...this.presenter.payment(payment, userId), actionUrl: openActionUrl(payment) };
  }
}

export class WithdrawPayment extends LedgerCommand<{ paymentId: string }, PaymentView, Caller> {}

@CommandHandler(WithdrawPayment)
export class WithdrawPaymentHandler implements ICommandHandler<WithdrawPayment> {
  constructor(
    private readonly users: Users,
    private readonly tasks: TaskContext,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { paymentId }, caller }: WithdrawPayment): Promise<PaymentView> {
    const { stream, userId } = await this.users.byKey(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const { principal } = caller;
    const task = principal.role === 'agent' ? this.tasks.ref(principal) : undefined;
    const input = { paymentId, as: principal.role === 'user' ? 'declined' : 'cancelled', task } as const;
    // The front of the queue is kept for the user's freeze, which a looping agent must not crowd out.
    const decider = { ...withdrawPayment, urgent: task === undefined };
    const payment = await this.ledger.transact({ stream, decider, input, origin: caller }, (view) =>
      getPayment(view, paymentId),
    );
    return this.presenter.payment(payment, userId);
  }
}
