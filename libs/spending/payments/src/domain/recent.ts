import { type ClockCorrected, type Immutable, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { sameMoney } from '#core/money';
import { DAY_MS, MINUTE_MS } from '#core/time';
import type { Intent, PaymentEvent } from './events.js';
import { takeUnsettled, type Unsettled } from './unsettled.js';

const DUPLICATE_WINDOW_MS = 10 * MINUTE_MS;
/** An agent may never have had the reply for a recovered payment, and so may retry its order much later. */
const RECOVERED_WINDOW_MS = 30 * DAY_MS;

/** The merchant or agent of a recovered payment, where the provider's record does not name them. */
export const UNKNOWN_PARTY = 'unknown';

interface PaymentTraits {
  /** Merchant and currency. */
  readonly signature: string;
  readonly amountMinor: number;
  /** Whether an order number or a quote tells it apart from similar payments. */
  readonly identified: boolean;
}

/** The recent amounts at one merchant, and when each was last seen, oldest first. Parallel arrays take little memory. */
interface RecentAmounts extends Omit<PaymentTraits, 'amountMinor'> {
  readonly amounts: number[];
  readonly times: number[];
}

interface Recent {
  waiting: Map<string, PaymentTraits & { askedAt: number; expiresAt: number }>;
  unsettled: Unsettled<PaymentTraits>;
  paid: RecentAmounts[];
  declined: RecentAmounts[];
  /** Absent for nearly every user. */
  recovered?: (Pick<Intent, 'merchantId' | 'amountMinor' | 'currency'> & { hasOrderNumber: boolean; until: number })[];
}

function traitsOf({ merchantId, amountMinor, currency, reference, quoteId }: Intent): PaymentTraits {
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
        waiting.set(event.paymentId, { ...traitsOf(event), askedAt: at, expiresAt: event.expiresAt });
        break;
      case 'PaymentDeclined': {
        const traits = waiting.get(event.paymentId);
        if (traits) remember(declined, traits, at);
        waiting.delete(event.paymentId);
        break;
      }
      case 'PaymentConfirmed':
      case 'ConfirmationExpired':
        waiting.delete(event.paymentId);
        break;
      case 'PaymentAuthorized':
        unsettled.push({ paymentId: event.paymentId, ...traitsOf(event) });
        break;
      case 'PaymentRecovered': {
        const { paymentId, merchantId, amountMinor, currency, reference, requestLost } = event;
        waiting.delete(paymentId);
        unsettled.push({ paymentId, ...traitsOf(event) });
        if (!requestLost) break;
        const terms = { merchantId, amountMinor, currency, hasOrderNumber: reference !== undefined };
        const others = recent.recovered?.filter(({ until }) => at < until) ?? [];
        recent.recovered = [...others, { ...terms, until: at + RECOVERED_WINDOW_MS }];
        break;
      }
      case 'Executed':
        // The duplicate window starts now rather than at authorization, since an agent that waited long is likely to retry.
        remember(paid, takeUnsettled(unsettled, event.paymentId) ?? traitsOf(event), at);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled':
        takeUnsettled(unsettled, event.paymentId);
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

function remember(kinds: RecentAmounts[], { signature, amountMinor, identified }: PaymentTraits, at: number): void {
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

function hasRecentLike(kinds: Immutable<RecentAmounts[]>, traits: PaymentTraits, now: number): boolean {
  return kinds.some(
    (kind) =>
      mayBeSame(kind, traits) &&
      now < (kind.times[kind.amounts.indexOf(traits.amountMinor)] ?? -Infinity) + DUPLICATE_WINDOW_MS,
  );
}

/** Two payments are told apart only when each names its own order. */
function mayBeSame(one: Omit<PaymentTraits, 'amountMinor'>, other: PaymentTraits): boolean {
  return !(one.identified && other.identified) && one.signature === other.signature;
}

/** Whether the user has just declined a similar payment, which an agent often simply proposes again. */
export function wasJustDeclined(stream: StreamView, intent: Intent): boolean {
  const { declined } = stream.state(recentSlice);
  return declined.length > 0 && hasRecentLike(declined, traitsOf(intent), stream.now);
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
 * Whether a similar payment was just made. One that waits, or whose outcome is unknown, counts however old it is,
 * because an agent is most likely to retry those.
 */
export function mayBeDuplicate(stream: StreamView, intent: Intent): boolean {
  const { waiting, unsettled, paid } = stream.state(recentSlice);
  const traits = traitsOf(intent);
  const isLike = (other: PaymentTraits): boolean =>
    other.amountMinor === traits.amountMinor && mayBeSame(other, traits);
  if (hasRecentLike(paid, traits, stream.now) || unsettled.some(isLike)) return true;
  for (const [paymentId, other] of waiting)
    if (paymentId !== intent.paymentId && stream.now < other.expiresAt && isLike(other)) return true;
  return mayRepeatRecovered(stream, intent);
}

/** Whether a payment of this amount to this merchant is still with the provider, whatever order number or quote it has. */
export function hasUnsettledLike(stream: StreamView, intent: Intent): boolean {
  const { signature, amountMinor } = traitsOf(intent);
  return stream
    .state(recentSlice)
    .unsettled.some((other) => other.signature === signature && other.amountMinor === amountMinor);
}
