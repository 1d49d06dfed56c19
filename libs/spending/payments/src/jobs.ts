import { type BeforeApplicationShutdown, Injectable, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ServiceState } from '#context/directory';
import type { Job, JobResult } from '#core/jobs';
import { systemOrigin } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Providers } from '#spending/providers';
import { MINUTE_MS } from '#core/time';
import { providerOrigin } from './commands/news-recorder.js';
import { PollNews } from './commands/provider-news.js';
import { SettleCharge, SettleRefund, SettleTransfer, TimeOutPayment } from './commands/settlement.js';
import { REFUND_ID } from './domain/ids.js';
import { dueWork } from './read-models/due-work.js';
import type { JobName } from './read-models/tables.js';

/** A job whose work the payments read model lists. While the service is paused, it calls no provider. */
@Injectable()
abstract class OpenWorkJob implements Job {
  abstract readonly name: JobName;
  abstract readonly everyMs: number;
  abstract readonly callsProvider: boolean;

  constructor(
    private readonly models: ReadModels,
    private readonly serviceState: ServiceState,
    protected readonly commands: CommandBus,
  ) {}

  async *due(now: number): AsyncIterable<string> {
    if (!this.callsProvider || !this.serviceState.isPaused) yield* dueWork(this.models, this.name, now);
  }

  abstract run(id: string): Promise<JobResult>;
}

/** Finishes the charges and refunds that a crash or a timeout left open. */
@Injectable()
export class SettlementJob extends OpenWorkJob {
  readonly name = 'settlement';
  readonly everyMs = 500;
  readonly callsProvider = true;

  run(id: string): Promise<JobResult> {
    const origin = systemOrigin(this.name);
    return this.commands.execute(
      id.startsWith(REFUND_ID.prefix)
        ? new SettleRefund({ refundId: id }, origin)
        : new SettleCharge({ paymentId: id }, origin),
    );
  }
}

/** Makes the transfers that are due after a refund of a destination charge has failed. */
@Injectable()
export class TransferJob extends OpenWorkJob {
  readonly name = 'transfers';
  readonly everyMs = 1_000;
  readonly callsProvider = true;

  run(paymentId: string): Promise<JobResult> {
    return this.commands.execute(new SettleTransfer({ paymentId }, systemOrigin(this.name)));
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
    private readonly commands: CommandBus,
  ) {}

  // eslint-disable-next-line @typescript-eslint/require-await
  async *due(): AsyncIterable<string> {
    for (const { name } of this.providers.all) if (this.providers.newsSource(name)?.pollNews) yield name;
  }

  /** The poll goes on in the background, so that a long list does not hold up a shutdown. */
  run(provider: string): Promise<JobResult> {
    if (!this.polls.has(provider)) {
      const poll = this.commands
        .execute(new PollNews({ provider, signal: this.stopping.signal }, providerOrigin(provider)))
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

/** Times out the payments that the user or the host's checkout has left unanswered. */
@Injectable()
export class ExpiryJob extends OpenWorkJob {
  readonly name = 'expiry';
  readonly everyMs = 500;
  readonly callsProvider = false;

  async run(paymentId: string): Promise<JobResult> {
    await this.commands.execute(new TimeOutPayment({ paymentId }, systemOrigin(this.name)));
    return 'done';
  }
}
