import { type BeforeApplicationShutdown, Injectable, Logger } from '@nestjs/common';
import { Deployment, ServiceState } from '#context/directory';
import { Ledger, type Origin, type SpanFields, Spans, userStream } from '#core/ledger';
import { type ProviderOutcome, type Provider, Providers, type Route, type Unknown } from '#spending/providers';
import { chargeOrderOf } from '../domain/charge-order.js';
import { isExternal } from '../domain/checkout.js';
import { recordCharge } from '../domain/execution.js';
import { getPayment } from '../domain/history.js';
import type { Payment } from '../domain/payment.js';
import type { EndingCode } from '../domain/reasons.js';
import { getRefund, type PaymentRefund, recordRefund, REFUND_NOT_MADE } from '../domain/refunds.js';

/** How long a caller waits for the provider before being told `processing`. The work goes on regardless. */
const REPLY_WITHIN_MS = 10_000;

/** Takes what the log has authorized to its provider, and records what the provider says. */
@Injectable()
export class Settler implements BeforeApplicationShutdown {
  private readonly logger = new Logger(Settler.name);
  private readonly inFlight = new Map<string, Promise<unknown>>();

  constructor(
    private readonly ledger: Ledger,
    private readonly serviceState: ServiceState,
    private readonly providers: Providers,
    private readonly spans: Spans,
    private readonly deployment: Deployment,
  ) {}

  /** Charges a payment that has just been authorized. It never fails, since the settlement job finishes what it leaves. */
  charge(payment: Payment, origin: Origin): Promise<Payment> {
    if (payment.status !== 'processing' || isExternal(payment)) return Promise.resolve(payment);
    return this.withDeadline(payment.intent.paymentId, this.sendCharge(payment, origin), payment);
  }

  /** As `charge`, for a refund. */
  refund(subject: PaymentRefund, origin: Origin): Promise<PaymentRefund> {
    if (subject.refund.status !== 'processing' || isExternal(subject.payment)) return Promise.resolve(subject);
    return this.withDeadline(subject.refund.refundId, this.sendRefund(subject, origin), subject);
  }

  /** Whether a request of this process is still taking the charge or refund to its provider. */
  isInFlight(id: string): boolean {
    return this.inFlight.has(id);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.inFlight.values());
  }

  /** Sends a charge and records the answer. Given a `cause` to cancel it, it never charges. */
  async sendCharge(payment: Payment, origin: Origin, cause?: EndingCode): Promise<Payment> {
    const order = { ...chargeOrderOf(payment), deployment: this.deployment.tag };
    const { paymentId, providerRef: about } = order;
    const outcome = await this.ask(cause ? 'cancel' : 'charge', paymentId, order.route, origin, (provider) =>
      cause ? provider.cancel(order) : provider.charge(order),
    );
    const command = {
      stream: userStream(order.userKey),
      decider: recordCharge,
      input: { paymentId, outcome, about, cause },
      origin,
    };
    const recorded = await this.ledger.transact(command, (stream) => getPayment(stream, paymentId));
    const isPrepared = outcome.status === 'prepared' && about === undefined && recorded.status === 'processing';
    // Recording the prepared charge may have revealed a failover, and the lost commits may hold another attempt.
    return isPrepared && !this.serviceState.isPaused ? this.sendCharge(recorded, origin) : recorded;
  }

  /** Sends a refund, or looks up a stopped one. On a retry, `readAt` is when the refund was read from the log. */
  async sendRefund({ payment, refund }: PaymentRefund, origin: Origin, readAt?: number): Promise<PaymentRefund> {
    const { refundId, amountMinor, requestedAt = refund.createdAt, providerRef, keepsTransfer, stoppedAt } = refund;
    const charge = chargeOrderOf(payment);
    const order = {
      refundId,
      amountMinor,
      requestedAt,
      providerRef,
      keepsTransfer,
      checkedAt: readAt ?? requestedAt,
      charge,
    };
    const answer = await this.ask('refund', refundId, charge.route, origin, (provider) =>
      stoppedAt === undefined ? provider.refund(order) : provider.cancelRefund(order, stoppedAt),
    );
    const outcome: ProviderOutcome = answer.status === 'cancelled' ? REFUND_NOT_MADE : answer;
    const command = { stream: userStream(charge.userKey), decider: recordRefund, input: { refundId, outcome }, origin };
    return this.ledger.transact(command, (stream) => getRefund(stream, refundId));
  }

  /** Calls the provider that serves a route. An error counts as an unknown outcome, since money may have moved. */
  async ask<Result extends { readonly status: string }>(
    action: string,
    id: string,
    route: Route,
    origin: Origin,
    call: (provider: Provider) => Promise<Result>,
  ): Promise<Result | Unknown> {
    const provider = this.providers.serving(route);
    if (!provider) return { status: 'unknown', code: 'provider_not_configured' };
    try {
      const describe = (result: Result): SpanFields => ({ provider: provider.name, id, outcome: result.status });
      return await this.spans.around({ name: `provider ${action}`, origin, describe }, () => call(provider));
    } catch (error) {
      this.logger.error(`The ${provider.name} provider gave no answer for ${id}`, error, origin);
      return { status: 'unknown', code: 'provider_error' };
    }
  }

  private withDeadline<Result>(id: string, work: Promise<Result>, meanwhile: Result): Promise<Result> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, REPLY_WITHIN_MS, meanwhile);
      const finish = (result: Result): void => {
        clearTimeout(timer);
        this.inFlight.delete(id);
        resolve(result);
      };
      const abandon = (error: unknown): void => {
        this.logger.error(`The outcome of ${id} could not be recorded, and is left to recovery`, error);
        finish(meanwhile);
      };
      this.inFlight.set(id, work.then(finish, abandon));
    });
  }
}
