import { type BeforeApplicationShutdown, Injectable, Logger } from '@nestjs/common';
import { Deployment, Operations } from '#context/directory';
import type { JobResult } from '#core/jobs';
import { Ledger, type Origin, type SpanFields, Spans, systemOrigin, userKeyOfId, userStream } from '#core/ledger';
import {
  type ChargeOrder,
  type Outcome,
  type Provider,
  Providers,
  type Route,
  type Unknown,
} from '#spending/providers';
import { notFound } from '#core/refusal';
import { DAY_MS } from '#core/time';
import { isExternal } from './domain/checkout.js';
import { causeToCancel, recordCharge } from './domain/execution.js';
import { findPayment, getPayment } from './domain/history.js';
import type { Payment } from './domain/payment.js';
import type { EndingCode } from './domain/reasons.js';
import { getRefund, type PaymentRefund, recordRefund, REFUND_NOT_MADE, stopRefund } from './domain/refunds.js';
import type { Transfer } from './domain/transfer.js';
import { recordTransfer } from './domain/transfers.js';
import { FactFinder } from './fact-finder.js';

/** How long a caller waits for the provider before being told `processing`. The work goes on regardless. */
const REPLY_WITHIN_MS = 10_000;
/** A refund that its provider has not taken on for this long is stopped. */
const RETRY_REFUND_FOR_MS = 7 * DAY_MS;

/** Takes what the log has authorized to its provider, and records what the provider says. */
@Injectable()
export class Settlement implements BeforeApplicationShutdown {
  private readonly logger = new Logger(Settlement.name);
  private readonly inFlight = new Map<string, Promise<unknown>>();

  constructor(
    private readonly ledger: Ledger,
    private readonly providers: Providers,
    private readonly facts: FactFinder,
    private readonly operations: Operations,
    private readonly spans: Spans,
    private readonly deployment: Deployment,
  ) {}

  /** For a payment whose decision has just been synced. Never fails: recovery finishes whatever this leaves open. */
  charge(payment: Payment, origin: Origin): Promise<Payment> {
    if (payment.status !== 'processing' || isExternal(payment)) return Promise.resolve(payment);
    return this.promptly(payment.intent.paymentId, this.sendCharge(payment, origin), payment);
  }

  /** As `charge`, for a refund. */
  refund(subject: PaymentRefund, origin: Origin): Promise<PaymentRefund> {
    if (subject.refund.status !== 'processing' || isExternal(subject.payment)) return Promise.resolve(subject);
    return this.promptly(subject.refund.refundId, this.sendRefund(subject, origin), subject);
  }

  async recoverCharge(paymentId: string): Promise<JobResult> {
    if (this.inFlight.has(paymentId) || this.operations.isPaused) return 'later';
    const { payment, cause } = await this.ledger.read(streamOf(paymentId), (stream) => {
      const found = getPayment(stream, paymentId);
      return { payment: found, cause: causeToCancel(stream, found, this.facts.about(found.intent)) };
    });
    if (payment.status !== 'processing' || isExternal(payment)) return 'done';
    const settled = await this.sendCharge(payment, systemOrigin('settlement', payment.traceId), cause);
    return settled.status === 'processing' ? 'later' : 'done';
  }

  /** Looks an open charge up or cancels it, even while the service is paused. False if it is still open. */
  async endCharge(paymentId: string, origin: Origin): Promise<boolean> {
    const payment = await this.ledger.read(streamOf(paymentId), (stream) => findPayment(stream, paymentId));
    if (payment?.status !== 'processing') return true;
    if (isExternal(payment)) return false;
    return (await this.sendCharge(payment, origin, 'stopped_before_charging')).status !== 'processing';
  }

  async recoverRefund(refundId: string): Promise<JobResult> {
    if (this.inFlight.has(refundId) || this.operations.isPaused) return 'later';
    const stream = streamOf(refundId);
    const { now, ...subject } = await this.ledger.read(stream, (view) => ({
      ...getRefund(view, refundId),
      now: view.now,
    }));
    if (subject.refund.status !== 'processing' || isExternal(subject.payment)) return 'done';
    const origin = systemOrigin('settlement', subject.payment.traceId);
    const { status, unknownSince = now } = (await this.sendRefund(subject, origin, now)).refund;
    if (status !== 'processing') return 'done';
    if (now >= unknownSince + RETRY_REFUND_FOR_MS)
      await this.ledger.transact({ stream, decider: stopRefund, input: { refundId, overdue: true }, origin });
    return 'later';
  }

  /** For a transfer that the log has as requested. */
  async transfer(
    payment: Payment,
    { transferId, amountMinor, reverses }: Transfer,
    origin: Origin,
  ): Promise<JobResult> {
    const charge = orderOf(payment);
    const outcome = await this.ask('transfer', transferId, charge.route, origin, (provider) => {
      if (!provider.transfer) throw new Error(`${provider.name} makes no transfers`);
      return provider.transfer({ transferId, amountMinor, reverses, charge });
    });
    const input = { paymentId: charge.paymentId, transferId, outcome };
    await this.ledger.transact({ stream: userStream(charge.userKey), decider: recordTransfer, input, origin });
    return outcome.status === 'unknown' ? 'later' : 'done';
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.inFlight.values());
  }

  /** With a cause, it only looks the charge up or cancels it. */
  private async sendCharge(payment: Payment, origin: Origin, cause?: EndingCode): Promise<Payment> {
    const order = { ...orderOf(payment), deployment: this.deployment.tag };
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
    return isPrepared ? this.sendCharge(recorded, origin) : recorded;
  }

  /** `readAt` is when the log showed it so, if that was after it was requested. A stopped one is only looked up. */
  private async sendRefund(
    { payment, refund }: PaymentRefund,
    origin: Origin,
    readAt?: number,
  ): Promise<PaymentRefund> {
    const { refundId, amountMinor, requestedAt = refund.createdAt, providerRef, keepsTransfer, stoppedAt } = refund;
    const charge = orderOf(payment);
    const order = {
      refundId,
      amountMinor,
      requestedAt,
      providerRef,
      keepsTransfer,
      checkedAt: readAt ?? requestedAt,
      charge,
    };
    const heard = await this.ask('refund', refundId, charge.route, origin, (provider) =>
      stoppedAt === undefined ? provider.refund(order) : provider.cancelRefund(order, stoppedAt),
    );
    const outcome: Outcome = heard.status === 'cancelled' ? REFUND_NOT_MADE : heard;
    const command = { stream: userStream(charge.userKey), decider: recordRefund, input: { refundId, outcome }, origin };
    return this.ledger.transact(command, (stream) => getRefund(stream, refundId));
  }

  private async ask<Result extends { readonly status: string }>(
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

  private promptly<Result>(id: string, work: Promise<Result>, meanwhile: Result): Promise<Result> {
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

export function streamOf(id: string): string {
  return userStream(ownerKeyOf(id));
}

function ownerKeyOf(id: string): string {
  const userKey = userKeyOfId(id);
  if (userKey === undefined) throw notFound('payment');
  return userKey;
}

export function orderOf({ intent, authorization, authorizedAt, providerRef }: Payment): ChargeOrder {
  const { paymentId, merchantId, agentId, reference, quoteId, amountMinor, currency } = intent;
  if (!authorization || authorizedAt === undefined) throw new Error(`${paymentId} has not been authorized`);
  return {
    paymentId,
    userKey: ownerKeyOf(paymentId),
    merchantId,
    agentId,
    reference,
    quoteId,
    amountMinor,
    currency,
    route: authorization.route,
    authorizedAt,
    providerRef,
  };
}
