import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { type Caller, ownerOf, Signer } from '#context/identity';
import { type Idempotent, Ledger } from '#core/ledger';
import type { Failed, Succeeded } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { SECOND_MS, toIso } from '#core/time';
import { faultOfAuthorization, redeemAuthorization, reportCharge, reportRefund } from '../domain/checkout.js';
import type { Shown } from '../domain/confirm.js';
import { getPayment, PAYMENT_ID, REFUND_ID } from '../domain/history.js';
import { getRefund } from '../domain/refunds.js';
import { FactFinder } from '../fact-finder.js';
import { fingerprintOf } from '../fingerprint.js';
import { type PaymentView, Presenter, type RefundView } from '../views.js';

const TOKEN_TYPE = 'payment-authorization+jwt';

export interface AuthorizationView extends Shown {
  readonly paymentId: string;
  readonly userId: string;
  readonly reference?: string;
  /** A JWT of the other fields. */
  readonly authorization: string;
  readonly expiresAt: string;
}

/** Signs authorizations for the host's own checkout. They are made on demand, since tokens never enter the log. */
@Injectable()
export class Checkout {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly signer: Signer,
  ) {}

  async authorization(paymentId: string, caller: Caller): Promise<AuthorizationView> {
    const { stream, userId } = await this.users.byKey(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const { intent, authorization } = await this.ledger.read(stream, (view) => {
      const payment = getPayment(view, paymentId);
      const fault = faultOfAuthorization(payment, view.now);
      if (fault) throw fault;
      return payment;
    });
    const { merchantId, amountMinor, currency, reference } = intent;
    const redeemBy = authorization?.redeemBy ?? 0;
    const terms = { userId, merchantId, amountMinor, currency, reference };
    const signed = await this.signer.sign(TOKEN_TYPE, {
      jti: paymentId,
      exp: Math.floor(redeemBy / SECOND_MS),
      ...terms,
    });
    return { paymentId, ...terms, authorization: signed, expiresAt: toIso(redeemBy) };
  }
}

export class RedeemAuthorization extends Command<Idempotent<PaymentView>> {
  constructor(
    readonly authorization: string,
    readonly charge: Shown,
    readonly idempotencyKey: string,
    readonly caller: Caller,
  ) {
    super();
  }
}

@CommandHandler(RedeemAuthorization)
export class RedeemAuthorizationHandler implements ICommandHandler<RedeemAuthorization> {
  constructor(
    private readonly signer: Signer,
    private readonly users: Users,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly presenter: Presenter,
  ) {}

  async execute({
    authorization,
    charge,
    idempotencyKey,
    caller,
  }: RedeemAuthorization): Promise<Idempotent<PaymentView>> {
    const paymentId = (await this.signer.verify(TOKEN_TYPE, authorization))?.jti;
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

export class ReportCharge extends Command<PaymentView> {
  constructor(
    readonly paymentId: string,
    readonly outcome: Succeeded | Failed,
    readonly caller: Caller,
  ) {
    super();
  }
}

@CommandHandler(ReportCharge)
export class ReportChargeHandler implements ICommandHandler<ReportCharge> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: Presenter,
  ) {}

  async execute({ paymentId, outcome, caller }: ReportCharge): Promise<PaymentView> {
    const { stream, userId } = await this.users.holderOf(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const command = { stream, decider: reportCharge, input: { paymentId, outcome }, origin: caller };
    return this.presenter.payment(await this.ledger.transact(command, (view) => getPayment(view, paymentId)), userId);
  }
}

export class ReportRefund extends Command<RefundView> {
  constructor(
    readonly refundId: string,
    readonly outcome: Succeeded | Failed,
    readonly caller: Caller,
  ) {
    super();
  }
}

@CommandHandler(ReportRefund)
export class ReportRefundHandler implements ICommandHandler<ReportRefund> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: Presenter,
  ) {}

  async execute({ refundId, outcome, caller }: ReportRefund): Promise<RefundView> {
    const { stream } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    const command = { stream, decider: reportRefund, input: { refundId, outcome }, origin: caller };
    const { refund, payment } = await this.ledger.transact(command, (view) => getRefund(view, refundId));
    return this.presenter.refund(refund, payment);
  }
}
