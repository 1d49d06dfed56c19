import { Injectable, Logger } from '@nestjs/common';
import { Ledger, newTraceId, type Origin } from '#ledger';
import { type NewsHeaders, Providers } from '#providers';
import { notFound, Refusal } from '#refusal';
import { type NewsReport, recordNews } from './domain/news.js';
import { streamOf } from './settlement.js';

/** Records what providers' webhooks and notifications tell of. */
@Injectable()
export class ProviderNews {
  private readonly logger = new Logger(ProviderNews.name);

  constructor(
    private readonly ledger: Ledger,
    private readonly providers: Providers,
  ) {}

  /** Resolves, with the reply that the provider expects, only once all of the news is in the log. */
  async receive(provider: string, rawBody: Buffer, headers: NewsHeaders): Promise<string> {
    const source = this.providers.newsSource(provider);
    if (!source) throw notFound('provider');
    const origin = { actor: [{ role: 'provider', id: provider }], traceId: newTraceId() };
    for (const news of await source.readNews(rawBody, headers))
      await this.record({ provider, account: source.account, news }, origin);
    return source.acknowledgement;
  }

  private async record(input: NewsReport, origin: Origin): Promise<void> {
    const { paymentId, kind } = input.news;
    try {
      await this.ledger.transact({ stream: streamOf(paymentId), decider: recordNews, input, origin });
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'not_found')) throw error;
      // Another deployment may share the account. Sending it again would not help.
      this.logger.warn(`${input.provider} reported a ${kind} of ${paymentId}, which this ledger did not send to it`);
    }
  }
}
