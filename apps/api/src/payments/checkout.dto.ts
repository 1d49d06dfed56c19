import type { AuthorizationView, QuoteRequest, QuoteView } from '#spending/payments';
import { amountMinor, anyList, currency, id, integer, line, oneOf, Optional, Required, slug } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

export class NewQuote implements QuoteRequest {
  @Required(id) userId!: string;
  @Required(id) merchantId!: string;
  @Required(amountMinor, 'The total that the merchant asks.') amountMinor!: number;
  @Required(currency) currency!: string;
  @Required(anyList(500, 4), 'Shown to the user and stored sealed. Best as `{name, quantity, amountMinor}`.')
  items!: unknown[];
  @Optional(integer(1, 31 * 86_400), '30 minutes by default.') expiresInSeconds?: number;
}

export class Quote implements QuoteView {
  @Always('string') id!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Always('time') expiresAt!: string;
}

export class Authorization implements Required<AuthorizationView> {
  @Always('string', 'A JWT of the other fields, with the payment as its `jti`.') authorization!: string;
  @Always('string') paymentId!: string;
  @Always('string') userId!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Sometimes('string') reference!: string;
  @Always('time') expiresAt!: string;
}

export class Redemption {
  @Required(line(4_000)) authorization!: string;
  @Required(id, 'As you are about to charge it.') merchantId!: string;
  @Required(amountMinor, 'As you are about to charge it.') amountMinor!: number;
  @Required(currency, 'As you are about to charge it.') currency!: string;
}

export class OutcomeReport {
  @Required(
    oneOf(['succeeded', 'failed']),
    'Report `failed` only when you are certain. After a timeout, find out first.',
  )
  status!: 'succeeded' | 'failed';
  @Optional(id, 'Your id for the charge or refund. Required with `succeeded`.') providerRef?: string;
  @Optional(slug, 'Why it failed.') code?: string;
}
