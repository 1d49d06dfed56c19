import { isVoid, type RestoreFacts, profileOf } from '#context/directory';
import { type Factor, lackOfFactor } from '#context/identity';
import {
  type ClockCorrected,
  type Decider,
  type Immutable,
  type Slice,
  type StreamView,
  USER_STREAMS,
} from '#core/ledger';
import { keyReused, notFound, Refusal } from '#core/refusal';
import type { TaskClaim } from '#context/tasks';
import { type CalendarUnit, DAY_MS } from '#core/time';
import type { EventOf, Intent, PaymentEvent } from './events.js';
import { checkTask } from './in-task.js';
import type { Reason } from './reasons.js';
import { enterWindow, returnToWindow, useEnding, usesAt, type Window, windowAt, type WindowUse } from './windows.js';

const PROPOSAL_OPEN_MS = DAY_MS;
const LONGEST_MANDATE_MS = 3 * 366 * DAY_MS;
const MAX_PROPOSED = 10;
const MAX_ACTIVE = 100;
/** Beyond this many mandates, the state drops the oldest that have ended. The log still has them. */
const MAX_KEPT = 200;

export const MANDATE_STATUSES = ['needs_confirmation', 'active', 'declined', 'revoked', 'expired', 'void'] as const;
export type MandateStatus = (typeof MANDATE_STATUSES)[number];

export interface MandateTerms {
  readonly agentId: string;
  readonly merchantIds: readonly string[];
  readonly currency: string;
  readonly maxPerPaymentMinor: number;
  /** For each calendar `period` in the user's time zone. */
  readonly budgetMinor: number;
  readonly period: CalendarUnit;
  /** Over its whole life. */
  readonly maxCount: number;
  readonly expiresAt: number;
}

interface MandateProposal {
  readonly mandateId: string;
  readonly fingerprint: string;
  readonly terms: MandateTerms;
  /** Bound to the mandate's id. */
  readonly sealedDescription?: string;
}

export type MandateEvent =
  | EventOf<'MandateProposed', MandateProposal & { answerBy: number }>
  | EventOf<'MandateGranted', { mandateId: string; factor: Factor | undefined }>
  | EventOf<'MandateDeclined' | 'MandateRevoked', { mandateId: string }>;

interface MandateState extends MandateProposal {
  readonly createdAt: number;
  answerBy: number;
  status: Exclude<MandateStatus, 'expired' | 'void'>;
  answeredAt?: number;
  count: number;
  period: PeriodUse;
  otherPeriods: PeriodUse[];
}

interface PeriodUse extends WindowUse {
  spentMinor: number;
}

const opened = (window: Window): PeriodUse => ({ endsAt: window.endsAt, window, spentMinor: 0 });

export type Mandate = Immutable<MandateState>;

interface Mandates {
  byId: Map<string, MandateState>;
  /** By payment: what goes back to its mandate if it fails. */
  unsettled: Map<string, { mandateId: string; amountMinor: number; endsAt: number }>;
}

export const mandatesSlice: Slice<Mandates, MandateEvent | PaymentEvent | ClockCorrected> = {
  name: 'mandates',
  version: 4,
  streams: USER_STREAMS,
  initial: () => ({ byId: new Map(), unsettled: new Map() }),
  keysOf: (event) => (event.type === 'MandateProposed' ? [event.mandateId] : undefined),
  evolve({ byId, unsettled }, event, at) {
    switch (event.type) {
      case 'MandateProposed': {
        const { type, ...proposal } = event;
        byId.set(event.mandateId, {
          ...proposal,
          createdAt: at,
          status: 'needs_confirmation',
          count: 0,
          period: { endsAt: 0, spentMinor: 0 },
          otherPeriods: [],
        });
        for (const [id, mandate] of byId) if (byId.size > MAX_KEPT && !isLive(mandate, at)) byId.delete(id);
        break;
      }
      case 'MandateGranted':
      case 'MandateDeclined':
      case 'MandateRevoked': {
        const mandate = byId.get(event.mandateId);
        if (!mandate) break;
        mandate.answeredAt = at;
        mandate.status = (
          { MandateGranted: 'active', MandateDeclined: 'declined', MandateRevoked: 'revoked' } as const
        )[event.type];
        break;
      }
      case 'PaymentAuthorized': {
        const mandate = byId.get(event.mandateId ?? '');
        if (!mandate || !event.mandatePeriod) break;
        mandate.period = enterWindow(mandate.period, mandate.otherPeriods, event.mandatePeriod, opened);
        use(mandate, 1, event.amountMinor);
        unsettled.set(event.paymentId, {
          mandateId: mandate.mandateId,
          amountMinor: event.amountMinor,
          endsAt: event.mandatePeriod.endsAt,
        });
        break;
      }
      case 'Executed':
        // A late success uses the budget again, which was given back when the charge failed.
        if (!unsettled.delete(event.paymentId)) use(byId.get(event.mandateId ?? ''), 1, event.amountMinor);
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled': {
        const taken = unsettled.get(event.paymentId);
        const mandate = byId.get(taken?.mandateId ?? '');
        if (taken) use(mandate, -1, -taken.amountMinor, taken.endsAt);
        unsettled.delete(event.paymentId);
        break;
      }
      case 'ClockCorrected':
        for (const mandate of byId.values()) correctClock(mandate, at);
        break;
      default:
    }
  },
};

function use(mandate: MandateState | undefined, count: number, amountMinor: number, endsAt?: number): void {
  if (!mandate) return;
  mandate.count += count;
  const period = useEnding(endsAt ?? mandate.period.endsAt, mandate.period, mandate.otherPeriods);
  if (period) period.spentMinor += amountMinor;
}

function correctClock(mandate: MandateState, at: number): void {
  mandate.period = returnToWindow(mandate.period, mandate.otherPeriods, at, mandate.terms.period, opened);
  if (mandate.createdAt > at) mandate.answerBy = Math.min(mandate.answerBy, at);
  // The real time of the grant is now unknown, so any restore voids the mandate.
  if ((mandate.answeredAt ?? 0) > at) mandate.answeredAt = undefined;
}

/** With `facts`, a mandate that was granted before a restore is void. */
export function mandateStatusAt(
  { status, answerBy, answeredAt = 0, terms }: Mandate,
  now: number,
  facts: RestoreFacts = {},
): MandateStatus {
  const lapsed =
    (status === 'active' && terms.expiresAt <= now) || (status === 'needs_confirmation' && answerBy <= now);
  if (lapsed) return 'expired';
  return status === 'active' && isVoid(answeredAt, facts) ? 'void' : status;
}

function isLive(mandate: Mandate, now: number): boolean {
  return ['needs_confirmation', 'active'].includes(mandateStatusAt(mandate, now));
}

export function getMandate(stream: StreamView, mandateId: string): Mandate {
  const mandate = stream.state(mandatesSlice).byId.get(mandateId);
  if (!mandate) throw notFound('mandate');
  return mandate;
}

export function budgetOf(
  stream: StreamView,
  { period, otherPeriods, terms }: Mandate,
): { window: Window; leftMinor: number } {
  const window = windowAt(stream.now, period.window, profileOf(stream).timeZone, terms.period);
  const spentMinor = usesAt(stream.now, period, otherPeriods, () => window).reduce(
    (sum, use) => sum + use.spentMinor,
    0,
  );
  return { window, leftMinor: Math.max(0, terms.budgetMinor - spentMinor) };
}

export function isUnusedThisPeriod(stream: StreamView, mandateId: string | undefined): boolean {
  const mandate = stream.state(mandatesSlice).byId.get(mandateId ?? '');
  return !mandate || budgetOf(stream, mandate).leftMinor === mandate.terms.budgetMinor;
}

/** Every way in which the payment falls outside its mandate. */
export function faultsOfMandate(stream: StreamView, intent: Intent, mandateId: string, facts: RestoreFacts): Reason[] {
  const mandate = stream.state(mandatesSlice).byId.get(mandateId);
  if (!mandate) return [{ code: 'mandate_not_granted' }];
  const status = mandateStatusAt(mandate, stream.now, facts);
  if (status === 'needs_confirmation' || status === 'declined') return [{ code: 'mandate_not_granted' }];
  if (status !== 'active') return [{ code: `mandate_${status}` }];
  const { agentId, merchantIds, currency, maxPerPaymentMinor, maxCount } = mandate.terms;
  if (agentId !== intent.agentId || currency !== intent.currency || !merchantIds.includes(intent.merchantId))
    return [{ code: 'mandate_mismatch' }];

  const { leftMinor } = budgetOf(stream, mandate);
  const faults: Reason[] = [];
  if (intent.amountMinor > maxPerPaymentMinor) faults.push({ code: 'mandate_cap_exceeded', minor: maxPerPaymentMinor });
  if (intent.amountMinor > leftMinor) faults.push({ code: 'mandate_budget_exceeded', minor: leftMinor });
  if (mandate.count >= maxCount) faults.push({ code: 'mandate_count_exceeded', count: maxCount });
  return faults;
}

/** Whether the user has granted this agent mandates for this merchant, and the payment fits none of them. */
export function mandatesAreSpent(stream: StreamView, intent: Intent, facts: RestoreFacts): boolean {
  let isSpent = false;
  for (const mandate of stream.state(mandatesSlice).byId.values()) {
    if (mandateStatusAt(mandate, stream.now, facts) !== 'active') continue;
    const [fault] = faultsOfMandate(stream, intent, mandate.mandateId, facts);
    if (!fault) return false;
    isSpent ||= fault.code !== 'mandate_mismatch';
  }
  return isSpent;
}

function countOf(stream: StreamView, status: MandateStatus): number {
  return [...stream.state(mandatesSlice).byId.values()].filter(
    (mandate) => mandateStatusAt(mandate, stream.now) === status,
  ).length;
}

export const proposeMandate: Decider<MandateProposal & { task?: TaskClaim }, MandateEvent> = {
  name: 'ProposeMandate',
  prefetch: ({ mandateId }) => [mandateId],
  decide(stream, { task, ...proposal }) {
    checkTask(stream, task);
    // Recalled, because the state drops old mandates, and their ids must never come back with other terms.
    const earlier = stream.recall(proposal.mandateId)[0]?.event as (MandateEvent & MandateProposal) | undefined;
    if (earlier) return earlier.fingerprint === proposal.fingerprint ? [] : keyReused();
    const { expiresAt } = proposal.terms;
    if (expiresAt <= stream.now || expiresAt > stream.now + LONGEST_MANDATE_MS) {
      return new Refusal(
        'invalid',
        'mandate_expiry_invalid',
        'expiresAt must be in the future, and at most three years away.',
      );
    }
    if (countOf(stream, 'needs_confirmation') >= MAX_PROPOSED) {
      return new Refusal('conflict', 'too_many_mandates', `${MAX_PROPOSED} mandates are already waiting for the user.`);
    }
    return [{ type: 'MandateProposed', ...proposal, answerBy: Math.min(expiresAt, stream.now + PROPOSAL_OPEN_MS) }];
  },
};

/** Terms never change under an id, so a grant of the id is a grant of exactly what the user was shown. */
export const grantMandate: Decider<{ mandateId: string; factor: Factor | undefined }, MandateEvent> = {
  name: 'GrantMandate',
  decide(stream, { mandateId, factor }) {
    const status = mandateStatusAt(getMandate(stream, mandateId), stream.now);
    if (status !== 'needs_confirmation')
      return new Refusal('conflict', 'mandate_not_pending', `The mandate is ${status}.`);
    if (countOf(stream, 'active') >= MAX_ACTIVE)
      return new Refusal('conflict', 'too_many_mandates', `${MAX_ACTIVE} mandates are already active.`);
    return lackOfFactor(stream, factor) ?? [{ type: 'MandateGranted', mandateId, factor }];
  },
};

/** Declines a mandate that waits for the user, and revokes one that was granted. */
export function endingOf(mandate: Mandate, now: number): MandateEvent[] {
  if (!isLive(mandate, now)) return [];
  return [{ type: mandate.status === 'active' ? 'MandateRevoked' : 'MandateDeclined', mandateId: mandate.mandateId }];
}

export const endMandate: Decider<{ mandateId: string }, MandateEvent> = {
  name: 'EndMandate',
  urgent: true,
  worksRegardless: () => true,
  // A mandate that seems to have expired is ended too, because the clock may be ahead.
  decide: (stream, { mandateId }) => endingOf(getMandate(stream, mandateId), -Infinity),
};
