import type { Decider, StreamView } from '#core/ledger';
import { sameMoney } from '#core/money';
import { keyReused } from '#core/refusal';
import { SECOND_MS } from '#core/time';
import type { Intent, QuoteRegistered, QuoteTerms } from './events.js';
import { findEvent, paymentsUnder, quoteKey } from './history.js';
import type { Reason } from './reasons.js';

export function findQuote(stream: StreamView, quoteId: string): QuoteRegistered | undefined {
  return findEvent(stream, quoteKey(quoteId), 'QuoteRegistered');
}

export const registerQuote: Decider<QuoteTerms & { validSeconds: number }, QuoteRegistered> = {
  name: 'RegisterQuote',
  prefetch: ({ quoteId }) => [quoteKey(quoteId)],
  decide(stream, { validSeconds, ...terms }) {
    const earlier = findQuote(stream, terms.quoteId);
    if (earlier) return earlier.fingerprint === terms.fingerprint ? [] : keyReused();
    return [{ type: 'QuoteRegistered', ...terms, expiresAt: stream.now + validSeconds * SECOND_MS }];
  },
};

/** Why the quote does not vouch for this payment, if it does not. */
export function faultOfQuote(stream: StreamView, intent: Intent, quoteId: string): Reason | undefined {
  const quote = findQuote(stream, quoteId);
  if (!quote) return { code: 'quote_unknown' };
  if (quote.merchantId !== intent.merchantId || !sameMoney(quote, intent)) {
    return { code: 'quote_mismatch', minor: quote.currency === intent.currency ? quote.amountMinor : undefined };
  }
  if (quote.expiresAt <= stream.now) return { code: 'quote_expired' };
  // A declined card does not use the quote up. A "no" from the user does, or the agent could simply ask again.
  const used = paymentsUnder(stream, quoteKey(quoteId)).some(
    (other) => other.intent.paymentId !== intent.paymentId && other.status !== 'failed',
  );
  return used ? { code: 'quote_used' } : undefined;
}
