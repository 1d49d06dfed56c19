import type { Money } from '#core/money';
import { Refusal } from '#core/refusal';
import type { Cancelled, ChargeOrder, ProviderOutcome } from './provider.js';

/** Header names are in lower case, as Node gives them. */
export type NewsHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface ChargeNews extends Money {
  readonly kind: 'charge';
  readonly paymentId: string;
  /** Any outcome but success applies to the payment only if the log holds no other reference. */
  readonly providerRef: string;
  readonly outcome: ProviderOutcome | Cancelled;
}

export interface RefundNews extends Money {
  readonly kind: 'refund';
  readonly paymentId: string;
  /** Absent, or unknown to the log, when someone refunded our payment in the provider's dashboard. */
  readonly refundId?: string;
  readonly providerRef: string;
  /** `failed` may follow `succeeded`, weeks later. */
  readonly outcome: ProviderOutcome;
}

/**
 * One step in a dispute. Each delivery repeats every step so far, oldest first. Only the two `funds_` steps move
 * money, and they are in the currency of our balance, which need not be the payment's.
 */
export interface DisputeNews extends Money {
  readonly kind: 'dispute';
  readonly paymentId: string;
  readonly disputeId: string;
  /** The same in every delivery, so that a step is booked once. */
  readonly stepId: string;
  readonly step: 'opened' | 'funds_withdrawn' | 'funds_reinstated' | 'closed';
  /** Moves the same way as the amount: taken with a withdrawal, given back with a reinstatement. */
  readonly feeMinor: number;
  /** On `closed`. An inquiry that never became a chargeback is `dropped`, and so is a dispute that was blocked. */
  readonly result?: 'won' | 'lost' | 'dropped' | 'prevented';
}

export type News = ChargeNews | RefundNews | DisputeNews;

export interface NewsSource {
  /** The reply body after which the provider stops sending a delivery again. */
  readonly acknowledgement: string;
  /**
   * Verifies a delivery and reports how its subject stands now, whatever the delivery says. Throws a `Refusal`:
   * `unauthenticated` for a bad signature, `unavailable` when the provider cannot be asked and should send it again.
   */
  readNews(rawBody: Buffer, headers: NewsHeaders): Promise<News[]>;
  /** Asks for the recent news that nothing else would bring if its delivery were lost. Throws as `readNews` does. */
  pollNews?(): AsyncIterable<News>;
  /** Asks for the disputes of one charge, however old it is. */
  disputesOf?(charge: ChargeOrder): Promise<DisputeNews[]>;
}

/** Put on everything we create at a provider, because the host's own sales may well have a `paymentId` too. */
export const OUR_MARK = 'countersign';

export const MAX_NEWS_BYTES = 1024 * 1024;

export function checkNewsSize(rawBody: Buffer): void {
  if (rawBody.length > MAX_NEWS_BYTES) {
    throw new Refusal('too_large', 'news_too_large', `A delivery may be at most ${MAX_NEWS_BYTES} bytes.`);
  }
}

export function invalidSignature(provider: string): Refusal {
  const message = `The delivery does not carry a valid signature of ${provider} for this account.`;
  return new Refusal('unauthenticated', 'invalid_signature', message);
}
