import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Directory, Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { type Idempotent, Ledger } from '#core/ledger';
import type { Money } from '#core/money';
import { toIso } from '#core/time';
import { QUOTE_ID } from '../domain/ids.js';
import { findQuote, registerQuote } from '../domain/quotes.js';
import { fingerprintOf } from './fingerprint.js';

const DEFAULT_VALID_SECONDS = 30 * 60;

export interface QuoteRequest extends Money {
  readonly userId: string;
  readonly merchantId: string;
  readonly items: readonly unknown[];
  readonly expiresInSeconds?: number;
}

export interface QuoteView extends Money {
  readonly id: string;
  readonly merchantId: string;
  readonly expiresAt: string;
}

export class RegisterQuote extends LedgerCommand<
  { request: QuoteRequest; idempotencyKey?: string },
  Idempotent<QuoteView>,
  Caller
> {}

@CommandHandler(RegisterQuote)
export class RegisterQuoteHandler implements ICommandHandler<RegisterQuote> {
  constructor(
    private readonly users: Users,
    private readonly directory: Directory,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { request, idempotencyKey }, caller }: RegisterQuote): Promise<Idempotent<QuoteView>> {
    const { userId, amountMinor, currency, items, expiresInSeconds: validSeconds = DEFAULT_VALID_SECONDS } = request;
    const { userKey, stream, key } = await this.users.byId(userId);
    const merchantId = this.directory.merchant(request.merchantId).id;
    const quoteId = this.deployment.idFor(QUOTE_ID.prefix, userKey, idempotencyKey ?? randomUUID());
    const fingerprint = fingerprintOf(key, [merchantId, amountMinor, currency, items, validSeconds]);
    const input = {
      quoteId,
      fingerprint,
      merchantId,
      amountMinor,
      currency,
      sealedItems: key.seal(JSON.stringify(items), quoteId),
      validSeconds,
    };
    return this.ledger.transact({ stream, decider: registerQuote, input, origin: caller }, (view, events) => ({
      result: {
        id: quoteId,
        merchantId,
        amountMinor,
        currency,
        expiresAt: toIso(findQuote(view, quoteId)?.expiresAt ?? view.now),
      },
      replayed: events.length === 0,
    }));
  }
}
