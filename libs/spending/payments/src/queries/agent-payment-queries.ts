import { Injectable } from '@nestjs/common';
import { type User, Users } from '#context/directory';
import { type AgentCaller, ownerOf } from '#context/identity';
import { Ledger, type StreamView } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { switchedOff, TaskContext, type TaskRef } from '#context/tasks';
import { getPayment } from '../domain/history.js';
import { MANDATE_ID, PAYMENT_ID, REFUND_ID } from '../domain/ids.js';
import { isOfTask, payingTask } from '../domain/in-task.js';
import { getMandate } from '../domain/mandates.js';
import { getRefund } from '../domain/refunds.js';
import { PaymentPresenter } from './payment-presenter.js';
import { type Allowance, PaymentQueries } from './payment-queries.js';
import type { MandateView, PaymentView, RefundView } from './views.js';

/** What the holder of a task token may look up. Anything else looks as if it did not exist. */
@Injectable()
export class AgentPaymentQueries {
  constructor(
    private readonly users: Users,
    private readonly tasks: TaskContext,
    private readonly ledger: Ledger,
    private readonly queries: PaymentQueries,
    private readonly presenter: PaymentPresenter,
  ) {}

  async payment(paymentId: string, caller: AgentCaller): Promise<PaymentView> {
    return this.read(ownerOf(paymentId, PAYMENT_ID, caller), caller, (stream, { userId }, task) => {
      const payment = getPayment(stream, paymentId);
      if (!isOfTask(stream, payment, task)) throw notFound('payment');
      return this.presenter.payment(payment, userId);
    });
  }

  /** Only a refund that this agent asked for. */
  async refund(refundId: string, caller: AgentCaller): Promise<RefundView> {
    return this.read(ownerOf(refundId, REFUND_ID, caller), caller, (stream) => {
      const { refund, payment } = getRefund(stream, refundId);
      const view = this.presenter.refund(refund, payment);
      if (view.requestedBy.role !== 'agent' || view.requestedBy.id !== caller.principal.id) throw notFound('refund');
      return view;
    });
  }

  /** Only a mandate that names this agent. */
  async mandate(mandateId: string, caller: AgentCaller): Promise<MandateView> {
    return this.read(ownerOf(mandateId, MANDATE_ID, caller), caller, (stream) => {
      const mandate = getMandate(stream, mandateId);
      if (mandate.terms.agentId !== caller.principal.id) throw notFound('mandate');
      return this.presenter.mandate(stream, mandate);
    });
  }

  async allowance(caller: AgentCaller): Promise<Allowance> {
    const { userKey, id } = caller.principal;
    return this.queries.allowance(await this.read(userKey, caller, (_, user) => user), id);
  }

  private async read<Result>(
    userKey: string,
    { principal }: AgentCaller,
    answer: (stream: StreamView, user: User, task: TaskRef) => Result,
  ): Promise<Result> {
    const user = await this.users.byKey(userKey);
    const task = this.tasks.ref(principal);
    const agents = this.tasks.agentsOf(principal.actor);
    return this.ledger.read(user.stream, (stream) => {
      payingTask(stream, task);
      orThrow(switchedOff(agents));
      return answer(stream, user, task);
    });
  }
}
