import { Injectable, Logger } from '@nestjs/common';
import { Ledger, newTraceId, type Origin } from '#core/ledger';
import { type News, type Provider, Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { pause } from '#core/time';
import { chargeOrderOf } from '../domain/charge-order.js';
import { getPayment } from '../domain/history.js';
import { streamOf } from '../domain/ids.js';
import { recordNews } from '../domain/news.js';
import { type Payment, wasPaid } from '../domain/payment.js';

/** How long a refund waits to hear of disputes. The provider itself refuses to refund what was charged back in full. */
const DISPUTES_WITHIN_MS = 3_000;

export function providerOrigin(provider: string): Origin {
  return { actor: [{ role: 'provider', id: provider }], traceId: newTraceId() };
}

/** Records what a provider reports about our payments, whether by webhook or when asked. */
@Injectable()
export class NewsRecorder {
  private readonly logger = new Logger(NewsRecorder.name);

  constructor(
    private readonly ledger: Ledger,
    private readonly providers: Providers,
  ) {}

  /** Brings a payment's disputes up to date. Throws when its provider cannot be asked. */
  async askAboutDisputes(payment: Payment): Promise<void> {
    const route = payment.authorization?.route;
    const source = route && this.providers.serving(route) && this.providers.newsSource(route.provider);
    if (!source?.disputesOf || !wasPaid(payment)) return;
    const origin = providerOrigin(source.name);
    for (const news of await source.disputesOf(chargeOrderOf(payment))) await this.record(source, news, origin);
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

  async record({ name: provider, account }: Provider, news: News, origin: Origin): Promise<void> {
    const { paymentId, kind } = news;
    const input = { provider, account, news };
    try {
      await this.ledger.transact({ stream: streamOf(paymentId), decider: recordNews, input, origin });
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'not_found')) throw error;
      // Another deployment may share the account. Having the provider send the news again would not help.
      this.logger.warn(`${provider} reported a ${kind} of ${paymentId}, which this ledger did not send to it`);
    }
  }
}
