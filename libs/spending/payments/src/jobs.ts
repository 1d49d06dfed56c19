import { type BeforeApplicationShutdown, Injectable, Logger } from '@nestjs/common';
import { Operations } from '#context/directory';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, ReadModels, type StreamView, systemOrigin } from '#core/ledger';
import { Providers } from '#spending/providers';
import { MINUTE_MS } from '#core/time';
import { lapseAuthorization } from './domain/checkout.js';
import { expireConfirmation } from './domain/confirm.js';
import { getPayment, REFUND_ID } from './domain/history.js';
import type { Payment } from './domain/payment.js';
import { nextTransfer, openTransfer, requestTransfer } from './domain/transfers.js';
import { ProviderNews } from './provider-news.js';
import { dueWork } from './read-models/payments-projection.js';
import { Settlement, streamOf } from './settlement.js';

/** Finishes the charges and refunds that a crash or a timeout left open. */
@Injectable()
export class SettlementJob implements Job {
  readonly name = 'settlement';
  readonly everyMs = 500;
  readonly callsProvider = true;

  constructor(
    private readonly models: ReadModels,
    private readonly settlement: Settlement,
    private readonly operations: Operations,
  ) {}

  async *due(now: number): AsyncIterable<string> {
    if (!this.operations.isPaused) yield* dueWork(this.models, 'settlement', now);
  }

  run(id: string): Promise<JobResult> {
    return id.startsWith(REFUND_ID.prefix) ? this.settlement.recoverRefund(id) : this.settlement.recoverCharge(id);
  }
}

/** Brings a merchant's share of a destination charge to what it should be, after one of its refunds has failed. */
@Injectable()
export class TransferJob implements Job {
  readonly name = 'transfers';
  readonly everyMs = 1_000;
  readonly callsProvider = true;

  constructor(
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
    private readonly settlement: Settlement,
    private readonly news: ProviderNews,
    private readonly operations: Operations,
  ) {}

  async *due(now: number): AsyncIterable<string> {
    if (!this.operations.isPaused) yield* dueWork(this.models, 'transfers', now);
  }

  async run(paymentId: string): Promise<JobResult> {
    const stream = streamOf(paymentId);
    const current = (view: StreamView): Payment => getPayment(view, paymentId);
    let payment = await this.ledger.read(stream, current);
    const origin = systemOrigin(this.name, payment.traceId);
    if (nextTransfer(payment) && !this.operations.isPaused) {
      // A dispute is a common reason for a refund to fail, and its news may come second.
      await this.news.askAboutDisputes(payment);
      payment = await this.ledger.transact({ stream, decider: requestTransfer, input: { paymentId }, origin }, current);
    }
    if (this.operations.isPaused) return 'later';
    const transfer = openTransfer(payment);
    return transfer ? this.settlement.transfer(payment, transfer, origin) : 'done';
  }
}

/** Asks each provider for the disputes and failed refunds whose webhooks may have been lost. */
@Injectable()
export class ProviderPollJob implements Job, BeforeApplicationShutdown {
  readonly name = 'provider-poll';
  readonly everyMs = 5 * MINUTE_MS;
  readonly callsProvider = true;
  private readonly logger = new Logger(ProviderPollJob.name);
  private readonly stopping = new AbortController();
  private readonly polls = new Map<string, Promise<unknown>>();

  constructor(
    private readonly providers: Providers,
    private readonly news: ProviderNews,
  ) {}

  // eslint-disable-next-line @typescript-eslint/require-await
  async *due(): AsyncIterable<string> {
    for (const { name } of this.providers.all) if (this.providers.newsSource(name)?.pollNews) yield name;
  }

  /** The poll goes on in the background, so that a long list does not hold up a shutdown. */
  run(provider: string): Promise<JobResult> {
    if (!this.polls.has(provider)) {
      const poll = this.news
        .poll(provider, this.stopping.signal)
        .catch((error: unknown) =>
          this.logger.error(`Could not poll ${provider} for disputes and failed refunds`, error),
        );
      this.polls.set(
        provider,
        poll.finally(() => this.polls.delete(provider)),
      );
    }
    return Promise.resolve('done');
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.polls.values());
  }
}

/** Records that a confirmation, or an authorization for the host's checkout, has run out of time. */
@Injectable()
export class ExpiryJob implements Job {
  readonly name = 'expiry';
  readonly everyMs = 500;
  readonly callsProvider = false;

  constructor(
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  due(now: number): AsyncIterable<string> {
    return dueWork(this.models, 'expiry', now);
  }

  async run(paymentId: string): Promise<JobResult> {
    const stream = streamOf(paymentId);
    const { status, traceId } = await this.ledger.read(stream, (view) => getPayment(view, paymentId));
    const decider = status === 'needs_confirmation' ? expireConfirmation : lapseAuthorization;
    await this.ledger.transact({ stream, decider, input: { paymentId }, origin: systemOrigin(this.name, traceId) });
    return 'done';
  }
}
