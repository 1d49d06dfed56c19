import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { type Caller, ownerOf, Signer } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { type Idempotent, Ledger } from '#core/ledger';
import type { Failed, Succeeded } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { redeemAuthorization, reportCharge, reportRefund } from '../domain/checkout.js';
import type { Shown } from '../domain/confirm.js';
import { getPayment } from '../domain/history.js';
import { PAYMENT_ID, REFUND_ID } from '../domain/ids.js';
import { getRefund } from '../domain/refunds.js';
import { FactFinder } from '../fact-finder.js';
import { AUTHORIZATION_TOKEN_TYPE } from '../queries/checkout-authorizations.js';
import { PaymentPresenter } from '../queries/payment-presenter.js';
import type { PaymentView, RefundView } from '../queries/views.js';
import { fingerprintOf } from './fingerprint.js';

export class RedeemAuthorization extends LedgerCommand<
  { authorization: string; charge: Shown; idempotencyKey: string },
  Idempotent<PaymentView>,
  Caller
> {}

@CommandHandler(RedeemAuthorization)
export class RedeemAuthorizationHandler implements ICommandHandler<RedeemAuthorization> {
  constructor(
    private readonly signer: Signer,
    private readonly users: Users,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({
    input: { authorization, charge, idempotencyKey },
    caller,
  }: RedeemAuthorization): Promise<Idempotent<PaymentView>> {
    const paymentId = (await this.signer.verify(AUTHORIZATION_TOKEN_TYPE, authorization))?.jti;
    if (paymentId === undefined)
      throw new Refusal('invalid', 'authorization_invalid', 'The authorization was not signed by this service.');
    const { stream, userId, key } = await this.users.byKey(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const { intent } = await this.ledger.read(stream, (view) => getPayment(view, paymentId));
    const input = {
      paymentId,
      charge,
      redemption: fingerprintOf(key, [idempotencyKey]),
      facts: this.facts.about(intent),
    };
    return this.ledger.transact({ stream, decider: redeemAuthorization, input, origin: caller }, (view, events) => {
      const payment = getPayment(view, paymentId);
      // A success tells the host to charge, so a payment that this very command stopped must not look like one.
      if (payment.status !== 'processing')
        throw new Refusal('conflict', 'authorization_stopped', 'The payment has been stopped. Do not charge.');
      return { result: this.presenter.payment(payment, userId), replayed: events.length === 0 };
    });
  }
}

export class ReportCharge extends LedgerCommand<
  { paymentId: string; outcome: Succeeded | Failed },
  PaymentView,
  Caller
> {}

@CommandHandler(ReportCharge)
export class ReportChargeHandler implements ICommandHandler<ReportCharge> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { paymentId, outcome }, caller }: ReportCharge): Promise<PaymentView> {
    const { stream, userId } = await this.users.holderOf(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const command = { stream, decider: reportCharge, input: { paymentId, outcome }, origin: caller };
    return this.presenter.payment(await this.ledger.transact(command, (view) => getPayment(view, paymentId)), userId);
  }
}

export class ReportRefund extends LedgerCommand<
  { refundId: string; outcome: Succeeded | Failed },
  RefundView,
  Caller
> {}

@CommandHandler(ReportRefund)
export class ReportRefundHandler implements ICommandHandler<ReportRefund> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { refundId, outcome }, caller }: ReportRefund): Promise<RefundView> {
    const { stream } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    const command = { stream, decider: reportRefund, input: { refundId, outcome }, origin: caller };
    const { refund, payment } = await this.ledger.transact(command, (view) => getRefund(view, refundId));
    return this.presenter.refund(refund, payment);
  }
}
