import { type Slice, type StreamView, USER_STREAMS } from '#ledger';
import { MINUTE_MS } from '#time';
import type { Intent, PaymentEvent } from './events.js';

const DUPLICATE_WINDOW_MS = 10 * MINUTE_MS;

interface Likeness {
  /** Merchant and amount. */
  readonly signature: string;
  /** Whether an order number or a quote tells it apart from its like. */
  readonly identified: boolean;
}

/** Like payments, each within the duplicate window of the one before. A count keeps the state small. */
interface Run {
  readonly since: number;
  lastAt: number;
  standing: number;
}

interface Recent {
  waiting: Map<string, Likeness & { expiresAt: number }>;
  unsettled: Map<string, Likeness & { at: number }>;
  /** In the order of `lastAt`. */
  runs: Map<string, Run>;
  /** Likewise, of payments that the user declined. */
  declined: Map<string, Run>;
}

function likenessOf({ merchantId, amountMinor, currency, reference, quoteId }: Intent): Likeness {
  return {
    signature: `${merchantId} ${amountMinor} ${currency}`,
    identified: reference !== undefined || quoteId !== undefined,
  };
}

function runKey({ signature, identified }: Likeness): string {
  return identified ? `${signature} identified` : signature;
}

/** The payments that wait for the user, and those made in the last few minutes. */
export const recentSlice: Slice<Recent, PaymentEvent> = {
  name: 'recent-payments',
  version: 3,
  streams: USER_STREAMS,
  initial: () => ({ waiting: new Map(), unsettled: new Map(), runs: new Map(), declined: new Map() }),
  evolve({ waiting, unsettled, runs, declined }, event, at) {
    switch (event.type) {
      case 'ConfirmationRequested':
        for (const [paymentId, { expiresAt }] of waiting) if (expiresAt <= at) waiting.delete(paymentId);
        waiting.set(event.paymentId, { ...likenessOf(event), expiresAt: event.expiresAt });
        break;
      case 'PaymentDeclined': {
        const likeness = waiting.get(event.paymentId);
        if (likeness) extend(declined, runKey(likeness), at);
        waiting.delete(event.paymentId);
        break;
      }
      case 'PaymentConfirmed':
      case 'ConfirmationExpired':
        waiting.delete(event.paymentId);
        break;
      case 'PaymentAuthorized': {
        const likeness = likenessOf(event);
        unsettled.set(event.paymentId, { signature: likeness.signature, identified: likeness.identified, at });
        extend(runs, runKey(likeness), at);
        break;
      }
      case 'Executed':
        // A late success had stopped counting, and its agent, told that it failed, is about to try again.
        if (!unsettled.delete(event.paymentId)) extend(runs, runKey(likenessOf(event)), at);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled': {
        const failed = unsettled.get(event.paymentId);
        const run = failed && runs.get(runKey(failed));
        if (run && run.since <= failed.at) run.standing--;
        unsettled.delete(event.paymentId);
        waiting.delete(event.paymentId);
        break;
      }
      default:
    }
  },
};

function extend(runs: Map<string, Run>, key: string, at: number): void {
  for (const [old, { lastAt }] of runs) {
    if (at < lastAt + DUPLICATE_WINDOW_MS) break;
    runs.delete(old);
  }
  const run = runs.get(key) ?? { since: at, lastAt: at, standing: 0 };
  run.lastAt = at;
  run.standing++;
  runs.delete(key);
  runs.set(key, run);
}

function hasRecentLike(runs: ReadonlyMap<string, Run>, { signature, identified }: Likeness, now: number): boolean {
  const isRecent = (key: string): boolean => {
    const run = runs.get(key);
    return run !== undefined && run.standing > 0 && now < run.lastAt + DUPLICATE_WINDOW_MS;
  };
  return isRecent(signature) || (!identified && isRecent(runKey({ signature, identified: true })));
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
  const { waiting, unsettled, runs } = stream.state(recentSlice);
  const { signature, identified } = likenessOf(intent);
  const isLike = (other: Likeness): boolean => !(identified && other.identified) && other.signature === signature;
  if (hasRecentLike(runs, { signature, identified }, stream.now)) return true;
  for (const other of unsettled.values()) if (isLike(other)) return true;
  for (const [paymentId, other] of waiting)
    if (paymentId !== intent.paymentId && stream.now < other.expiresAt && isLike(other)) return true;
  return false;
}
