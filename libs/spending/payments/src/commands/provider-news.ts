import { Logger } from '@nestjs/common';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LRUCache } from 'lru-cache';
import { LedgerCommand } from '#core/features';
import { Ledger, type StreamView } from '#core/ledger';
import { notFound } from '#core/refusal';
import { HOUR_MS } from '#core/time';
import { type NewsHeaders, type ProviderRecord, Providers } from '#spending/providers';
import { recordCharge } from '../domain/execution.js';
import { getPayment } from '../domain/history.js';
import { streamOf } from '../domain/ids.js';
import { type NewsReport, recordNews } from '../domain/news.js';
import type { Payment } from '../domain/payment.js';
import { recordRefund } from '../domain/refunds.js';
import { NewsRecorder } from './news-recorder.js';

const MAX_REMEMBERED_NEWS = 50_000;

/** Verifies a webhook, and answers with the reply that its provider expects only once all of its news is in the log. */
export class ReceiveNews extends LedgerCommand<{ provider: string; rawBody: Buffer; headers: NewsHeaders }, string> {}

@CommandHandler(ReceiveNews)
export class ReceiveNewsHandler implements ICommandHandler<ReceiveNews> {
  constructor(
    private readonly providers: Providers,
    private readonly recorder: NewsRecorder,
  ) {}

  async execute({ input: { provider, rawBody, headers }, caller }: ReceiveNews): Promise<string> {
    const source = this.providers.newsSource(provider);
    if (!source) throw notFound('provider');
    for (const news of await source.readNews(rawBody, headers)) await this.recorder.record(source, news, caller);
    return source.acknowledgement;
  }
}

/** Asks a provider for the news that lost webhooks would have brought. A failure for one payment does not stop the rest. */
export class PollNews extends LedgerCommand<{ provider: string; signal: AbortSignal }> {}

@CommandHandler(PollNews)
export class PollNewsHandler implements ICommandHandler<PollNews> {
  private readonly logger = new Logger(PollNews.name);
  /** Each poll repeats the last one's news. Remembering it only spares the log from being asked about it every time. */
  private readonly polled = new LRUCache<string, true>({ max: MAX_REMEMBERED_NEWS, ttl: HOUR_MS });

  constructor(
    private readonly providers: Providers,
    private readonly recorder: NewsRecorder,
  ) {}

  async execute({ input: { provider, signal }, caller }: PollNews): Promise<void> {
    const source = this.providers.newsSource(provider);
    if (!source?.pollNews) return;
    // A dispute's steps must be recorded in order, so after one has failed the rest wait for the next poll.
    const postponed = new Set<string>();
    for await (const news of source.pollNews()) {
      if (signal.aborted) return;
      const key = news.kind === 'dispute' ? news.stepId : `${news.providerRef} ${news.outcome.status}`;
      if (this.polled.has(key) || postponed.has(news.paymentId)) continue;
      try {
        await this.recorder.record(source, news, caller);
        this.polled.set(key, true);
      } catch (error) {
        postponed.add(news.paymentId);
        this.logger.warn(`A ${news.kind} of ${news.paymentId} is left to the next poll`, error);
      }
    }
  }
}

/** Records news that came another way than by webhook, such as a refund that reconciliation found on a statement. */
export class RecordNews extends LedgerCommand<NewsReport> {}

@CommandHandler(RecordNews)
export class RecordNewsHandler implements ICommandHandler<RecordNews> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input, caller }: RecordNews): Promise<void> {
    return this.ledger.transact({ stream: streamOf(input.news.paymentId), decider: recordNews, input, origin: caller });
  }
}

interface LookedUp {
  readonly paymentId: string;
  /** Absent when the charge was looked up. */
  readonly refundId?: string;
  /** The provider's id that the log had for it. */
  readonly providerRef?: string;
  readonly outcome: ProviderRecord['outcome'];
}

/** Records the outcome that a provider gave when a charge or refund was looked up. Answers whether it was news. */
export class RecordLookUp extends LedgerCommand<LookedUp, { payment: Payment; isNews: boolean }> {}

@CommandHandler(RecordLookUp)
export class RecordLookUpHandler implements ICommandHandler<RecordLookUp> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input, caller: origin }: RecordLookUp): Promise<{ payment: Payment; isNews: boolean }> {
    const { paymentId, refundId, providerRef: about, outcome } = input;
    const stream = streamOf(paymentId);
    const answer = (view: StreamView, events: readonly unknown[]): { payment: Payment; isNews: boolean } => ({
      payment: getPayment(view, paymentId),
      isNews: events.length > 0,
    });
    if (refundId === undefined) {
      const report = { paymentId, outcome, about, cause: 'not_charged_in_time' as const };
      return this.ledger.transact({ stream, decider: recordCharge, input: report, origin }, answer);
    }
    const ending = outcome.status === 'cancelled' ? { status: 'failed' as const, code: 'refund_canceled' } : outcome;
    const report = { refundId, outcome: ending };
    return this.ledger.transact({ stream, decider: recordRefund, input: report, origin }, answer);
  }
}
