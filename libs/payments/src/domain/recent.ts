import { type Immutable, type Slice, type StreamView, USER_STREAMS } from '#ledger';
import { MINUTE_MS } from '#time';
import type { Intent, PaymentEvent } from './events.js';

const DUPLICATE_WINDOW_MS = 10 * MINUTE_MS;

interface Likeness {
  /** Merchant and currency. */
  readonly signature: string;
  readonly amountMinor: number;
  /** Whether an order number or a quote tells it apart from its like. */
  readonly identified: boolean;
}

/** For each kind of payment and then each amount, when the last one was. Oldest first. */
type Sightings = Map<string, Map<number, number>>;

interface Recent {
  waiting: Map<string, Likeness & { expiresAt: number }>;
  unsettled: Map<string, Likeness>;
  paid: Sightings;
  declined: Sightings;
}

function likenessOf({ merchantId, amountMinor, currency, reference, quoteId }: Intent): Likeness {
  return {
    signature: `${merchantId} ${currency}`,
    amountMinor,
    identified: reference !== undefined || quoteId !== undefined,
  };
}

function kindOf(signature: string, identified: boolean): string {
  return identified ? `${signature} identified` : signature;
}

/** The payments that wait for the user, and those made in the last few minutes. */
export const recentSlice: Slice<Recent, PaymentEvent> = {
  name: 'recent-payments',
  version: 4,
  streams: USER_STREAMS,
  initial: () => ({ waiting: new Map(), unsettled: new Map(), paid: new Map(), declined: new Map() }),
  evolve({ waiting, unsettled, paid, declined }, event, at) {
    switch (event.type) {
      case 'ConfirmationRequested':
        for (const [paymentId, { expiresAt }] of waiting) if (expiresAt <= at) waiting.delete(paymentId);
        waiting.set(event.paymentId, { ...likenessOf(event), expiresAt: event.expiresAt });
        break;
      case 'PaymentDeclined': {
        const likeness = waiting.get(event.paymentId);
        if (likeness) sight(declined, likeness, at);
        waiting.delete(event.paymentId);
        break;
      }
      case 'PaymentConfirmed':
      case 'ConfirmationExpired':
        waiting.delete(event.paymentId);
        break;
      case 'PaymentAuthorized':
        unsettled.set(event.paymentId, likenessOf(event));
        break;
      case 'Executed':
        // From now, not from its authorization: an agent that waited long, or was told that it failed, is about to try again.
        sight(paid, unsettled.get(event.paymentId) ?? likenessOf(event), at);
        unsettled.delete(event.paymentId);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled':
        unsettled.delete(event.paymentId);
        waiting.delete(event.paymentId);
        break;
      default:
    }
  },
};

function sight(sightings: Sightings, { signature, amountMinor, identified }: Likeness, at: number): void {
  for (const [kind, amounts] of sightings) {
    for (const [amount, lastAt] of amounts) {
      if (at < lastAt + DUPLICATE_WINDOW_MS) break;
      amounts.delete(amount);
    }
    if (amounts.size === 0) sightings.delete(kind);
  }
  const kind = kindOf(signature, identified);
  const amounts = sightings.get(kind) ?? new Map<number, number>();
  amounts.delete(amountMinor);
  sightings.set(kind, amounts.set(amountMinor, at));
}

function hasRecentLike(
  sightings: Immutable<Sightings>,
  { signature, amountMinor, identified }: Likeness,
  now: number,
): boolean {
  const isRecent = (kind: string): boolean =>
    now < (sightings.get(kind)?.get(amountMinor) ?? -Infinity) + DUPLICATE_WINDOW_MS;
  return isRecent(signature) || (!identified && isRecent(kindOf(signature, true)));
}

/** An agent that hears no often just tries again. */
export function wasJustDeclined(stream: StreamView, intent: Intent): boolean {
  const { declined } = stream.state(recentSlice);
  return declined.size > 0 && hasRecentLike(declined, likenessOf(intent), stream.now);
}

export function waitingIds(stream: StreamView): string[] {
  return [...stream.state(recentSlice).waiting]
    .filter(([, { expiresAt }]) => stream.now < expiresAt)
    .map(([paymentId]) => paymentId);
}

/**
 * Two payments are told apart only when each names its own order. One that waits, or whose outcome is unknown,
 * counts however old it is: those are the ones that an agent is most likely to try again.
 */
export function mayBeDuplicate(stream: StreamView, intent: Intent): boolean {
  const { waiting, unsettled, paid } = stream.state(recentSlice);
  const likeness = likenessOf(intent);
  const { signature, amountMinor, identified } = likeness;
  const isLike = (other: Likeness): boolean =>
    !(identified && other.identified) && other.amountMinor === amountMinor && other.signature === signature;
  if (hasRecentLike(paid, likeness, stream.now)) return true;
  for (const other of unsettled.values()) if (isLike(other)) return true;
  for (const [paymentId, other] of waiting)
    if (paymentId !== intent.paymentId && stream.now < other.expiresAt && isLike(other)) return true;
  return false;
}
