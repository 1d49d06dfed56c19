import { type Immutable, type Slice, type StreamView, USER_STREAMS } from '#ledger';
import { MINUTE_MS } from '#time';
import type { Intent, PaymentEvent } from './events.js';
import { settle, type Unsettled } from './unsettled.js';

const DUPLICATE_WINDOW_MS = 10 * MINUTE_MS;

interface Likeness {
  /** Merchant and currency. */
  readonly signature: string;
  readonly amountMinor: number;
  /** Whether an order number or a quote tells it apart from its like. */
  readonly identified: boolean;
}

/** The amounts that one kind of payment has had, and when each last did. Oldest first, in arrays, which take little room. */
interface Sightings extends Omit<Likeness, 'amountMinor'> {
  readonly amounts: number[];
  readonly times: number[];
}

interface Recent {
  waiting: Map<string, Likeness & { expiresAt: number }>;
  unsettled: Unsettled<Likeness>;
  paid: Sightings[];
  declined: Sightings[];
}

function likenessOf({ merchantId, amountMinor, currency, reference, quoteId }: Intent): Likeness {
  return {
    signature: `${merchantId} ${currency}`,
    amountMinor,
    identified: reference !== undefined || quoteId !== undefined,
  };
}

/** The payments that wait for the user, and those made in the last few minutes. */
export const recentSlice: Slice<Recent, PaymentEvent> = {
  name: 'recent-payments',
  version: 5,
  streams: USER_STREAMS,
  initial: () => ({ waiting: new Map(), unsettled: [], paid: [], declined: [] }),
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
        unsettled.push({ paymentId: event.paymentId, ...likenessOf(event) });
        break;
      case 'Executed':
        // From now, not from its authorization: an agent that waited long, or was told that it failed, is about to try again.
        sight(paid, settle(unsettled, event.paymentId) ?? likenessOf(event), at);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled':
        settle(unsettled, event.paymentId);
        waiting.delete(event.paymentId);
        break;
      default:
    }
  },
};

function sight(kinds: Sightings[], { signature, amountMinor, identified }: Likeness, at: number): void {
  let own = kinds.find((kind) => kind.signature === signature && kind.identified === identified);
  if (!own) kinds.push((own = { signature, identified, amounts: [], times: [] }));
  const earlier = own.amounts.indexOf(amountMinor);
  if (earlier >= 0) for (const list of [own.amounts, own.times]) list.splice(earlier, 1);
  own.amounts.push(amountMinor);
  own.times.push(at);
  for (const kind of [...kinds]) {
    const firstRecent = kind.times.findIndex((lastAt) => at < lastAt + DUPLICATE_WINDOW_MS);
    if (firstRecent < 0) kinds.splice(kinds.indexOf(kind), 1);
    else if (firstRecent > 0) for (const list of [kind.amounts, kind.times]) list.splice(0, firstRecent);
  }
}

function hasRecentLike(kinds: Immutable<Sightings[]>, likeness: Likeness, now: number): boolean {
  return kinds.some(
    (kind) =>
      mayBeSame(kind, likeness) &&
      now < (kind.times[kind.amounts.indexOf(likeness.amountMinor)] ?? -Infinity) + DUPLICATE_WINDOW_MS,
  );
}

/** Two payments are told apart only when each names its own order. */
function mayBeSame(one: Omit<Likeness, 'amountMinor'>, other: Likeness): boolean {
  return !(one.identified && other.identified) && one.signature === other.signature;
}

/** An agent that hears no often just tries again. */
export function wasJustDeclined(stream: StreamView, intent: Intent): boolean {
  const { declined } = stream.state(recentSlice);
  return declined.length > 0 && hasRecentLike(declined, likenessOf(intent), stream.now);
}

export function waitingIds(stream: StreamView): string[] {
  return [...stream.state(recentSlice).waiting]
    .filter(([, { expiresAt }]) => stream.now < expiresAt)
    .map(([paymentId]) => paymentId);
}

/**
 * One that waits, or whose outcome is unknown, counts however old it is: those are the ones that an agent is most
 * likely to try again.
 */
export function mayBeDuplicate(stream: StreamView, intent: Intent): boolean {
  const { waiting, unsettled, paid } = stream.state(recentSlice);
  const likeness = likenessOf(intent);
  const isLike = (other: Likeness): boolean => other.amountMinor === likeness.amountMinor && mayBeSame(other, likeness);
  if (hasRecentLike(paid, likeness, stream.now) || unsettled.some(isLike)) return true;
  for (const [paymentId, other] of waiting)
    if (paymentId !== intent.paymentId && stream.now < other.expiresAt && isLike(other)) return true;
  return false;
}

/** Whether a payment of this amount to this merchant is still with the provider, whatever order number or quote it has. */
export function hasUnsettledLike(stream: StreamView, intent: Intent): boolean {
  const { signature, amountMinor } = likenessOf(intent);
  return stream
    .state(recentSlice)
    .unsettled.some((other) => other.signature === signature && other.amountMinor === amountMinor);
}
