import { type ClockCorrected, type Immutable, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { sameMoney } from '#core/money';
import { DAY_MS, MINUTE_MS } from '#core/time';
import type { Intent, PaymentEvent } from './events.js';
import { settle, type Unsettled } from './unsettled.js';

const DUPLICATE_WINDOW_MS = 10 * MINUTE_MS;
/** Whoever was told nothing of a recovered payment may come back to its order much later. */
const RECOVERED_WINDOW_MS = 30 * DAY_MS;

/** The merchant or agent of a recovered payment, where the provider's record does not name them. */
export const UNKNOWN_PARTY = 'unknown';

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
  waiting: Map<string, Likeness & { askedAt: number; expiresAt: number }>;
  unsettled: Unsettled<Likeness>;
  paid: Sightings[];
  declined: Sightings[];
  /** Absent for nearly every user. */
  recovered?: (Pick<Intent, 'merchantId' | 'amountMinor' | 'currency'> & { hasOrderNumber: boolean; until: number })[];
}

function likenessOf({ merchantId, amountMinor, currency, reference, quoteId }: Intent): Likeness {
  return {
    signature: `${merchantId} ${currency}`,
    amountMinor,
    identified: reference !== undefined || quoteId !== undefined,
  };
}

/** The payments that wait for the user, and those made in the last few minutes. */
export const recentSlice: Slice<Recent, PaymentEvent | ClockCorrected> = {
  name: 'recent-payments',
  version: 6,
  streams: USER_STREAMS,
  initial: () => ({ waiting: new Map(), unsettled: [], paid: [], declined: [] }),
  stoppableKeys: ({ waiting }) => [...waiting.keys()],
  evolve(recent, event, at) {
    const { waiting, unsettled, paid, declined } = recent;
    switch (event.type) {
      case 'ConfirmationRequested':
        for (const [paymentId, { expiresAt }] of waiting) if (expiresAt <= at) waiting.delete(paymentId);
        waiting.set(event.paymentId, { ...likenessOf(event), askedAt: at, expiresAt: event.expiresAt });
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
      case 'PaymentRecovered': {
        const { paymentId, merchantId, amountMinor, currency, reference, requestLost } = event;
        waiting.delete(paymentId);
        unsettled.push({ paymentId, ...likenessOf(event) });
        if (!requestLost) break;
        const terms = { merchantId, amountMinor, currency, hasOrderNumber: reference !== undefined };
        const others = recent.recovered?.filter(({ until }) => at < until) ?? [];
        recent.recovered = [...others, { ...terms, until: at + RECOVERED_WINDOW_MS }];
        break;
      }
      case 'Executed':
        // From now, not from its authorization: an agent that waited long, or was told that it failed, is about to try again.
        sight(paid, settle(unsettled, event.paymentId) ?? likenessOf(event), at);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled':
        settle(unsettled, event.paymentId);
        waiting.delete(event.paymentId);
        break;
      case 'ClockCorrected':
        for (const other of recent.recovered ?? []) other.until = Math.min(other.until, at + RECOVERED_WINDOW_MS);
        for (const [paymentId, { askedAt }] of waiting) if (askedAt > at) waiting.delete(paymentId);
        for (const { times } of [...paid, ...declined])
          times.forEach((time, index) => (times[index] = Math.min(time, at)));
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

/** A quote does not tell the two apart, since the recovered payment's quote was lost with it. */
function mayRepeatRecovered(stream: StreamView, intent: Intent): boolean {
  return (stream.state(recentSlice).recovered ?? []).some(
    (other) =>
      stream.now < other.until &&
      sameMoney(other, intent) &&
      [intent.merchantId, UNKNOWN_PARTY].includes(other.merchantId) &&
      !(other.hasOrderNumber && intent.reference !== undefined),
  );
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
  return mayRepeatRecovered(stream, intent);
}

/** Whether a payment of this amount to this merchant is still with the provider, whatever order number or quote it has. */
export function hasUnsettledLike(stream: StreamView, intent: Intent): boolean {
  const { signature, amountMinor } = likenessOf(intent);
  return stream
    .state(recentSlice)
    .unsettled.some((other) => other.signature === signature && other.amountMinor === amountMinor);
}
