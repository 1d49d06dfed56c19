import type { ConsentEvent } from '#access/consent';
import type { ErasureEvent } from '#context/directory';
import type { BreakEvent } from '#books/reconciliation';
import type { FactorEvent } from '#context/identity';
import type { MandateEvent, PaymentEvent } from '#spending/payments';

export const NOTICE_ROLES = ['orchestrator', 'app', 'finance', 'reviewer'] as const;
export type NoticeRole = (typeof NOTICE_ROLES)[number];

const HOST = ['orchestrator', 'app'] as const;
const HOST_AND_FINANCE = [...HOST, 'finance'] as const;

/** Every kind of notice, and the roles that it concerns. */
const AUDIENCES = {
  confirmation_needed: HOST,
  action_needed: HOST,
  authorization_ready: HOST,
  payment_made: HOST_AND_FINANCE,
  payment_failed: HOST_AND_FINANCE,
  payment_rejected: HOST,
  payment_declined: HOST,
  payment_expired: HOST,
  payment_cancelled: HOST,
  refund_approval_needed: ['app', 'finance'],
  refund_requested: HOST_AND_FINANCE,
  refund_made: HOST_AND_FINANCE,
  refund_failed: HOST_AND_FINANCE,
  refund_declined: HOST_AND_FINANCE,
  dispute_opened: ['app', 'finance'],
  dispute_closed: ['app', 'finance'],
  alert: ['app', 'finance'],
  mandate_proposed: HOST,
  mandate_granted: HOST,
  mandate_declined: HOST,
  mandate_revoked: HOST,
  consent_needed: HOST,
  review_needed: [...HOST, 'reviewer'],
  consent_granted: HOST,
  consent_declined: HOST,
  grant_revoked: HOST,
  user_erased: HOST,
  factor_reset_requested: ['app'],
  factor_reset_cancelled: ['app'],
  break_raised: ['finance'],
  break_cleared: ['finance'],
  break_resolved: ['finance'],
} as const satisfies Record<string, readonly NoticeRole[]>;

export type NoticeKind = keyof typeof AUDIENCES;
export const NOTICE_KINDS = Object.keys(AUDIENCES) as readonly NoticeKind[];

export function kindsFor(role: NoticeRole): NoticeKind[] {
  return NOTICE_KINDS.filter((kind) => AUDIENCES[kind].some((allowed) => allowed === role));
}

/** These notices wait for the user, who can answer at the subject's approval link. */
export const KINDS_WITH_APPROVAL_LINK: readonly NoticeKind[] = [
  'confirmation_needed',
  'action_needed',
  'mandate_proposed',
  'consent_needed',
];

export type NoticeEvent = PaymentEvent | MandateEvent | ConsentEvent | FactorEvent | BreakEvent | ErasureEvent;

const KINDS: Partial<Record<NoticeEvent['type'], NoticeKind>> = {
  ConfirmationRequested: 'confirmation_needed',
  Executed: 'payment_made',
  ExecutionFailed: 'payment_failed',
  PaymentDeclined: 'payment_declined',
  ConfirmationExpired: 'payment_expired',
  PaymentCancelled: 'payment_cancelled',
  RefundProposed: 'refund_approval_needed',
  RefundRequested: 'refund_requested',
  Refunded: 'refund_made',
  RefundFailed: 'refund_failed',
  RefundDeclined: 'refund_declined',
  DisputeOpened: 'dispute_opened',
  DisputeClosed: 'dispute_closed',
  AlertRaised: 'alert',
  MandateProposed: 'mandate_proposed',
  MandateGranted: 'mandate_granted',
  MandateDeclined: 'mandate_declined',
  MandateRevoked: 'mandate_revoked',
  ConsentGranted: 'consent_granted',
  ConsentDeclined: 'consent_declined',
  GrantRevoked: 'grant_revoked',
  ErasureCompleted: 'user_erased',
  FactorResetRequested: 'factor_reset_requested',
  FactorResetCancelled: 'factor_reset_cancelled',
  BreakRaised: 'break_raised',
  BreakCleared: 'break_cleared',
  BreakResolved: 'break_resolved',
};

export function kindOf(event: NoticeEvent, commit: readonly NoticeEvent[]): NoticeKind | undefined {
  switch (event.type) {
    case 'ConsentRequested':
      return event.approver === 'user' ? 'consent_needed' : 'review_needed';
    case 'PaymentAuthorized':
      return event.redeemBy === undefined ? undefined : 'authorization_ready';
    case 'ExecutionUnknown':
      return event.actionUrl === undefined ? undefined : 'action_needed';
    // Any other rejection is the reply to its own proposal, and a looping agent would flood the feed with them.
    case 'PaymentRejected':
      return commit.some(({ type }) => type === 'PaymentConfirmed') ? 'payment_rejected' : undefined;
    default:
      return KINDS[event.type];
  }
}

export interface NoticeFacts {
  /** The id of the payment, refund, mandate, consent request, grant, factor reset or break; or an erased user's pseudonym. */
  readonly subjectId: string;
  readonly paymentId?: string;
  readonly taskId?: string;
  readonly agentId?: string;
  readonly code?: string;
  readonly amountMinor?: number;
  readonly currency?: string;
  /** True when the money is not real. Absent until the payment is authorized. */
  readonly sandbox?: boolean;
}

/** Each field is picked by name, so nothing sealed, and nothing that an event gains later, can leave in a notice. */
export function factsOf(event: NoticeEvent): NoticeFacts {
  switch (event.type) {
    case 'BreakRaised': {
      const { breakId, concerns, kind, sandbox, difference } = event;
      const { amountMinor, currency } = difference;
      return { subjectId: breakId, paymentId: concerns, code: kind, amountMinor, currency, sandbox };
    }
    case 'ConsentRequested':
    case 'ConsentGranted':
      return { subjectId: event.requestId, taskId: event.taskId, agentId: event.recipient.agentId };
    case 'GrantRevoked':
      return { subjectId: event.grantId };
    case 'FactorResetRequested':
    case 'FactorResetCancelled':
      return { subjectId: event.resetId };
    case 'MandateProposed':
      return { subjectId: event.mandateId, agentId: event.terms.agentId };
    default: {
      const fields = event as Partial<NoticeFacts & Record<OtherField, string>>;
      const { refundId, paymentId, mandateId, requestId, breakId, code, result, cause, amountMinor, currency } = fields;
      const subjectId = refundId ?? paymentId ?? mandateId ?? requestId ?? breakId ?? '';
      return { subjectId, paymentId, code: code ?? result ?? cause, amountMinor, currency };
    }
  }
}

type OtherField = 'refundId' | 'mandateId' | 'requestId' | 'breakId' | 'result' | 'cause';
