import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { randomUUID } from 'node:crypto';
import type { User } from '#context/directory';
import type { Caller } from '#context/identity';
import { type Idempotent, Ledger } from '#core/ledger';
import { LedgerCommand } from '#core/features';
import { dryRun, paymentOfKey, type Proposal, proposePayment } from '../domain/propose.js';
import { limitsOf, type Remaining, remainingOf } from '../domain/rules.js';
import { PaymentPresenter } from '../queries/payment-presenter.js';
import type { PaymentView } from '../queries/views.js';
import { type PaymentRequest, Proposals } from './proposals.js';
import { Settler } from './settler.js';

export class ProposePayment extends LedgerCommand<
  { request: PaymentRequest; idempotencyKey: string },
  Idempotent<PaymentView>,
  Caller
> {}

@CommandHandler(ProposePayment)
export class ProposePaymentHandler implements ICommandHandler<ProposePayment> {
  constructor(
    private readonly proposals: Proposals,
    private readonly ledger: Ledger,
    private readonly settler: Settler,
    private readonly presenter: PaymentPresenter,
  ) {}

  execute({ input: { request, idempotencyKey }, caller }: ProposePayment): Promise<Idempotent<PaymentView>> {
    return this.proposals.submit(request, idempotencyKey, caller, (input, user) => this.pay(input, user, caller));
  }

  private async pay(input: Proposal, user: User, caller: Caller): Promise<Idempotent<PaymentView>> {
    const { decided, replayed } = await this.ledger.transact(
      { stream: user.stream, decider: proposePayment, input, origin: caller },
      (stream, events) => ({
        decided: paymentOfKey(stream, input.intent.paymentId),
        replayed: !events.some(({ type }) => type === 'IntentRecorded'),
      }),
    );
    const payment = replayed ? decided : await this.settler.charge(decided, caller);
    return { result: this.presenter.payment(payment, user.userId), replayed };
  }
}

export const DRY_RUN_OUTCOMES = ['authorized', 'needs_confirmation', 'rejected', 'existing_payment'] as const;

export interface DryRun extends Pick<PaymentView, 'tier' | 'reasons'> {
  readonly outcome: (typeof DRY_RUN_OUTCOMES)[number];
  /** The live or paid payment that the order already has. */
  readonly existingPaymentId?: string;
  /** Before this payment. Null for a currency that has no limits, and so cannot be paid in. */
  readonly remaining: Remaining | null;
}

export class DryRunPayment extends LedgerCommand<PaymentRequest, DryRun, Caller> {}

@CommandHandler(DryRunPayment)
export class DryRunPaymentHandler implements ICommandHandler<DryRunPayment> {
  constructor(
    private readonly proposals: Proposals,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  execute({ input: request, caller }: DryRunPayment): Promise<DryRun> {
    return this.proposals.submit(request, randomUUID(), caller, (proposal, user) => this.judge(proposal, user));
  }

  private judge(proposal: Proposal, user: User): Promise<DryRun> {
    const { currency } = proposal.intent;
    return this.ledger.read(user.stream, (stream): DryRun => {
      const { id, status, tier, reasons } = this.presenter.payment(dryRun(stream, proposal), user.userId);
      const limits = limitsOf(stream, proposal.facts.policy.document, currency);
      const remaining = limits ? remainingOf(stream, limits, currency) : null;
      if (id !== proposal.intent.paymentId)
        return { outcome: 'existing_payment', existingPaymentId: id, tier, reasons, remaining };
      return {
        outcome: status === 'needs_confirmation' || status === 'rejected' ? status : 'authorized',
        tier,
        reasons,
        remaining,
      };
    });
  }
}
