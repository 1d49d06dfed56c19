import type Stripe from 'stripe';
import { OUR_MARK } from '../news.js';
import type { Purchase } from '../provider.js';
import { checkNotStalled, DEFAULT_TIMEOUT_MS, NoAnswer, noAnswerFor } from '../remote.js';
import type { StripeOptions } from './options.js';

export const PAGE_SIZE = 100;
const MAX_SCANNED = 100 * PAGE_SIZE;

/** Stripe understood a request and turned it down. That says nothing yet about an earlier or a concurrent one. */
export class TurnedDown extends NoAnswer {}

/** A 5xx, which Stripe replays for as long as it remembers the idempotency key. */
export class ServerFault extends NoAnswer {}

export async function connect(options: StripeOptions): Promise<Stripe> {
  const { default: Sdk } = await import('stripe');
  const url = new URL(options.baseUrl ?? 'https://api.stripe.com');
  const secure = url.protocol === 'https:';
  return new Sdk(options.secretKey, {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port || (secure ? 443 : 80),
    protocol: secure ? 'https' : 'http',
    timeout: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    // The caller retries, with backoff, after checking that the user has not frozen or cancelled.
    maxNetworkRetries: 0,
    telemetry: false,
  });
}

/** Awaits an SDK call, and sorts its errors by what they prove. */
export async function answer<T>(call: Promise<T>): Promise<T> {
  try {
    return await call;
  } catch (error) {
    const { type, code, statusCode } = error as Partial<Stripe.errors.StripeError>;
    if (type === 'StripeCardError' || type === 'StripeInvalidRequestError') {
      throw new TurnedDown(code ?? 'invalid_request');
    }
    if (type === 'StripeIdempotencyError') throw new NoAnswer('order_mismatch');
    if (statusCode === 409) throw new NoAnswer('in_progress');
    if (statusCode !== undefined && statusCode >= 500) throw new ServerFault('provider_error');
    throw noAnswerFor(type === 'StripeRateLimitError' ? 429 : statusCode);
  }
}

/** Returns Stripe's refusal of a request as a value, and throws any other error. */
export function turnedDown(error: unknown): TurnedDown {
  if (error instanceof TurnedDown) return error;
  throw error;
}

export function ifMissing(error: unknown): undefined {
  if (turnedDown(error).code !== 'resource_missing') throw error;
  return undefined;
}

/** Lists are current, whereas Stripe's search lags. A list too long to finish is no proof of absence. */
export async function scan<T>(list: Stripe.ApiListPromise<T>, wanted: (item: T) => boolean): Promise<T[]> {
  const items = await answer(list.autoPagingToArray({ limit: MAX_SCANNED }));
  if (items.length >= MAX_SCANNED) throw new NoAnswer('too_many_records');
  return items.filter(wanted);
}

interface Once<T> {
  /** Finds what an earlier attempt made. */
  readonly find: () => Promise<T | undefined>;
  readonly create: () => Promise<T>;
  /** When the caller last knew that it may be made, if that is before now. */
  readonly checkedAt?: number;
}

/** Makes an object at most once. A look-up finds attempts whose key has expired, and the key covers any later one. */
export async function createOnce<T>({ find, create, checkedAt = Date.now() }: Once<T>): Promise<T | TurnedDown> {
  const earlier = await find();
  if (earlier) return earlier;
  checkNotStalled(checkedAt);
  const made = await answer(create()).catch(turnedDown);
  // A refusal such as "already refunded" may be about this very object.
  return made instanceof TurnedDown ? ((await find()) ?? made) : made;
}

interface OurIds {
  readonly paymentId?: string;
  readonly refundId?: string;
  readonly transferId?: string;
}

export function marked(fields: OurIds & Purchase): Stripe.MetadataParam {
  return { ...fields, ledger: OUR_MARK };
}

export function purchaseOf({ deployment, merchantId, agentId, reference, quoteId }: Purchase): Purchase {
  return { deployment, merchantId, agentId, reference, quoteId };
}

export function ourIds(object: { metadata: Stripe.Metadata | null } | string | null): OurIds {
  if (typeof object === 'string' || object?.metadata?.ledger !== OUR_MARK) return {};
  const { paymentId, refundId, transferId } = object.metadata;
  return { paymentId, refundId, transferId };
}
