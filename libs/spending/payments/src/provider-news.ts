import { Injectable, Logger } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Ledger, newTraceId, type Origin } from '#core/ledger';
import { type News, type NewsHeaders, type Provider, Providers } from '#spending/providers';
import { notFound, Refusal } from '#core/refusal';
import { HOUR_MS, pause } from '#core/time';
import { getPayment } from './domain/history.js';
import { recordNews } from './domain/news.js';
import { type Payment, wasPaid } from './domain/payment.js';
import { orderOf, streamOf } from './settlement.js';

const MAX_REMEMBERED_NEWS = 50_000;
/** How long a refund waits to hear of disputes. The provider itself refuses to refund what was charged back in full. */
const DISPUTES_WITHIN_MS = 3_000;

const originOf = ({ name }: Provider): Origin => ({ actor: [{ role: 'provider', id: name }], traceId: newTraceId() });

/** Records what providers tell of, in their webhooks and notifications or when asked. */
@Injectable()
export class ProviderNews {
  private readonly logger = new Logger(ProviderNews.name);
  /** Each poll repeats the last one's news. This only spares the log from being asked about all of it every time. */
  private readonly polled = new LRUCache<string, true>({ max: MAX_REMEMBERED_NEWS, ttl: HOUR_MS });

  constructor(
    private readonly ledger: Ledger,
    private readonly providers: Providers,
  ) {}

  /** Resolves, with the reply that the provider expects, only once all of the news is in the log. */
  async receive(provider: string, rawBody: Buffer, headers: NewsHeaders): Promise<string> {
    const source = this.providers.newsSource(provider);
    if (!source) throw notFound('provider');
    const origin = originOf(source);
    for (const news of await source.readNews(rawBody, headers)) await this.record(source, news, origin);
    return source.acknowledgement;
  }

  /** Records what lost deliveries would have told. One payment's trouble does not keep back the others' news. */
  async poll(provider: string, signal: AbortSignal): Promise<void> {
    const source = this.providers.newsSource(provider);
    if (!source?.pollNews) return;
    const origin = originOf(source);
    // A dispute's steps must be recorded in order, so after one has failed the rest wait for the next poll.
    const postponed = new Set<string>();
    for await (const news of source.pollNews()) {
      if (signal.aborted) return;
      const key = news.kind === 'dispute' ? news.stepId : `${news.providerRef} ${news.outcome.status}`;
      if (this.polled.has(key) || postponed.has(news.paymentId)) continue;
      try {
        await this.record(source, news, origin);
        this.polled.set(key, true);
      } catch (error) {
        postponed.add(news.paymentId);
        this.logger.warn(`A ${news.kind} of ${news.paymentId} is left to the next poll`, error);
      }
    }
  }

  /** Brings a payment's disputes up to date. Throws when its provider cannot be asked. */
  async askAboutDisputes(payment: Payment): Promise<void> {
    const route = payment.authorization?.route;
    const source = route && this.providers.serving(route) && this.providers.newsSource(route.provider);
    if (!source?.disputesOf || !wasPaid(payment)) return;
    const origin = originOf(source);
    for (const news of await source.disputesOf(orderOf(payment))) await this.record(source, news, origin);
  }

  /** As `askAboutDisputes`, for a caller who cannot wait out the provider's outage. */
  async askAboutDisputesBriefly(paymentId: string): Promise<void> {
    const payment = await this.ledger.read(streamOf(paymentId), (stream) => getPayment(stream, paymentId));
    const answered = new AbortController();
    const asking = this.askAboutDisputes(payment).catch((error: unknown) =>
      this.logger.warn(`Could not ask about disputes of ${paymentId}`, error),
    );
    await Promise.race([asking, pause(DISPUTES_WITHIN_MS, answered.signal)]);
    answered.abort();
  }

  private async record({ name: provider, account }: Provider, news: News, origin: Origin): Promise<void> {
    const { paymentId, kind } = news;
    const input = { provider, account, news };
    try {
      await this.ledger.transact({ stream: streamOf(paymentId), decider: recordNews, input, origin });
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'not_found')) throw error;
      // Another deployment may share the account. Sending it again would not help.
      this.logger.warn(`${provider} reported a ${kind} of ${paymentId}, which this ledger did not send to it`);
    }
  }
}
