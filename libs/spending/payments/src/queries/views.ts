import type { Actor } from '#core/ledger';
import type { Money } from '#core/money';
import type { DisputeStatus } from '../domain/disputes.js';
import type { Intent } from '../domain/events.js';
import type { PaymentStatus } from '../domain/payment.js';
import type { Tier } from '../domain/reasons.js';
import type { RefundStatus } from '../domain/refund.js';
import type { MandateSummary } from '../domain/spending-summary.js';

export interface ReasonView {
  readonly code: string;
  readonly message: string;
}

export interface DisputeView extends Money {
  readonly id: string;
  readonly status: DisputeStatus;
  readonly fundsWithdrawn: boolean;
  readonly openedAt: string;
}

export interface PaymentView extends Omit<Intent, 'paymentId'> {
  readonly id: string;
  readonly userId: string | null;
  readonly status: PaymentStatus;
  readonly tier: Tier;
  readonly reasons: ReasonView[];
  readonly refundedMinor: number;
  readonly refundedOutsideMinor?: number;
  readonly disputes?: DisputeView[];
  readonly merchantName?: string;
  readonly agentName?: string;
  /** The amount in the user's words, where it differs from the agent's. */
  readonly said?: { readonly value: string; readonly currency: string | null };
  readonly approvalUrl?: string;
  readonly expiresAt?: string;
  readonly follows?: string;
  readonly followedBy?: string;
  readonly provider?: string;
  readonly sandbox?: boolean;
  readonly providerRef?: string;
  readonly providerCode?: string;
  readonly outcomeUnknown?: boolean;
  readonly traceId: string;
  readonly createdAt: string;
  /** For the user alone: their sealed content, and the provider's link to finish, which does carry authority. */
  readonly actionUrl?: string;
  readonly utterance?: string;
  readonly shown?: string;
  readonly items?: unknown[];
}

export interface RefundView extends Money {
  readonly id: string;
  readonly paymentId: string;
  readonly status: RefundStatus;
  readonly reason?: string;
  readonly requestedBy: Actor;
  readonly approvedBy: readonly Actor[];
  readonly provider?: string;
  readonly sandbox?: boolean;
  readonly providerRef?: string;
  readonly providerCode?: string;
  readonly outcomeUnknown?: boolean;
  readonly cancelling?: boolean;
  readonly createdAt: string;
}

export interface MandateView extends MandateSummary {
  readonly agentName: string;
  /** In the order of `merchantIds`. */
  readonly merchantNames: string[];
  readonly description?: string;
  readonly periodEndsAt: string;
  readonly approvalUrl?: string;
  readonly createdAt: string;
}
