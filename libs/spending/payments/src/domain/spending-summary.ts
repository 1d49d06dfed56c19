import type { RestoreFacts } from '#context/directory';
import type { StreamView } from '#core/ledger';
import { toIso } from '#core/time';
import { controlsSlice, type MerchantChoice } from './controls.js';
import {
  budgetOf,
  type Mandate,
  mandatesSlice,
  type MandateStatus,
  mandateStatusAt,
  type MandateTerms,
} from './mandates.js';
import type { Limits } from './policy.js';
import { waitingIds } from './recent.js';
import { spendingSlice, usageNow } from './spending.js';

export interface Spent {
  readonly currency: string;
  readonly dayMinor: number;
  /** The part of the day's spending that needed no confirmation. */
  readonly autoDayMinor: number;
  readonly monthMinor: number;
}

export interface MandateSummary extends Omit<MandateTerms, 'expiresAt'> {
  readonly id: string;
  readonly status: MandateStatus;
  readonly usedCount: number;
  readonly budgetLeftMinor: number;
  readonly expiresAt: string;
}

/** What the rules know of a user. It has nothing sealed, and nothing that a provider would take as authority. */
export interface SpendingSummary {
  readonly frozen: boolean;
  /** `default` is the deployment's, and `none` means that the user's method was detached. */
  readonly provider: string;
  readonly ownLimits: Readonly<Record<string, Partial<Limits>>>;
  readonly merchants: readonly { readonly id: string; readonly choice: MerchantChoice }[];
  readonly spent: readonly Spent[];
  readonly waitingPaymentIds: readonly string[];
  readonly unsettledPaymentIds: readonly string[];
  readonly mandates: readonly MandateSummary[];
}

export function mandateSummaryOf(stream: StreamView, mandate: Mandate, facts: RestoreFacts): MandateSummary {
  return {
    id: mandate.mandateId,
    status: mandateStatusAt(mandate, stream.now, facts),
    ...mandate.terms,
    expiresAt: toIso(mandate.terms.expiresAt),
    usedCount: mandate.count,
    budgetLeftMinor: budgetOf(stream, mandate).leftMinor,
  };
}

export function spendingSummaryOf(stream: StreamView, facts: RestoreFacts): SpendingSummary {
  const { frozen, route, limits, merchants } = stream.state(controlsSlice);
  const [day, month] = [usageNow(stream, 'day'), usageNow(stream, 'month')];
  return {
    frozen,
    provider: route === null ? 'none' : (route?.provider ?? 'default'),
    ownLimits: Object.fromEntries(limits),
    merchants: [...merchants].map(([id, choice]) => ({ id, choice })),
    spent: Object.keys({ ...month.spentMinor, ...day.spentMinor }).map((currency) => ({
      currency,
      dayMinor: day.spentMinor[currency] ?? 0,
      autoDayMinor: day.autoMinor[currency] ?? 0,
      monthMinor: month.spentMinor[currency] ?? 0,
    })),
    waitingPaymentIds: waitingIds(stream),
    unsettledPaymentIds: stream.state(spendingSlice).unsettled.map(({ paymentId }) => paymentId),
    mandates: [...stream.state(mandatesSlice).byId.values()].map((each) => mandateSummaryOf(stream, each, facts)),
  };
}
