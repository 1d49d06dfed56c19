import { HOUR_MS, MINUTE_MS, SECOND_MS } from '#core/time';

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export const ATTEMPT_OUTCOMES = [
  'delivered',
  'refused',
  'redirected',
  'timed_out',
  'unreachable',
  'address_not_allowed',
  'notice_lost',
] as const;
export type AttemptOutcome = (typeof ATTEMPT_OUTCOMES)[number];

export interface Attempt {
  readonly outcome: AttemptOutcome;
  readonly responseStatus?: number;
  /** The system's code for a failed connection, such as ECONNREFUSED or CERT_HAS_EXPIRED. */
  readonly errorCode?: string;
  readonly retryAfterMs?: number;
}

/** The pauses between attempts add up to a little over three days, to outlast a weekend's outage. */
const PAUSES_MS = [
  ...[1, 5, 30].map((seconds) => seconds * SECOND_MS),
  ...[2, 10, 30].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR_MS),
];
const MAX_RETRY_AFTER_MS = HOUR_MS;
const MAX_JITTER = 0.2;

/** When to try again after the last of `tries` failed, or undefined to give up. `chance` is from 0 to 1. */
export function retryAt(attempt: Attempt, tries: number, now: number, chance: number): number | undefined {
  const pauseMs = PAUSES_MS[tries - 1];
  if (pauseMs === undefined || attempt.outcome === 'delivered' || attempt.outcome === 'notice_lost') return undefined;
  const askedMs = Math.min(attempt.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
  return now + Math.round(Math.max(pauseMs, askedMs) * (1 + MAX_JITTER * chance));
}
