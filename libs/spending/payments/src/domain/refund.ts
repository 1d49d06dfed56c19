import type { Actor } from '#core/ledger';
import type { Money } from '#core/money';
import type { RefundEvent } from './events.js';

export const REFUND_STATUSES = ['needs_approval', 'processing', 'refunded', 'failed', 'declined'] as const;
export type RefundStatus = (typeof REFUND_STATUSES)[number];

export interface Refund extends Money {
  readonly refundId: string;
  readonly paymentId: string;
  readonly status: RefundStatus;
  readonly fingerprint: string;
  readonly sealedReason: string;
  readonly requestedBy: Actor;
  readonly approvedBy: readonly Actor[];
  readonly createdAt: number;
  /** When it was released to the provider. */
  readonly requestedAt?: number;
  /** Since when the provider has left its outcome open. */
  readonly unknownSince?: number;
  readonly providerRef?: string;
  readonly failureCode?: string;
  readonly stoppedAt?: number;
  readonly keepsTransfer?: true;
  /** It failed after it had taken its money from the merchant. */
  readonly transferReversed?: true;
}

export function evolveRefund(known: Refund | undefined, event: RefundEvent, at: number): Refund | undefined {
  const refund = known ?? opened(event, at);
  if (!refund) return undefined;
  switch (event.type) {
    case 'RefundProposed':
      return refund;
    case 'RefundApproved':
      return { ...refund, approvedBy: [...refund.approvedBy, event.by] };
    case 'RefundDeclined':
      return { ...refund, status: 'declined' };
    case 'RefundRequested':
      return { ...refund, status: 'processing', requestedAt: at, keepsTransfer: event.keepsTransfer };
    case 'RefundStopped':
      return { ...refund, stoppedAt: at };
    case 'RefundUnknown':
      return {
        ...refund,
        unknownSince: refund.unknownSince ?? at,
        providerRef: event.providerRef ?? refund.providerRef,
      };
    case 'Refunded':
      return {
        ...refund,
        status: 'refunded',
        unknownSince: undefined,
        providerRef: event.providerRef,
        failureCode: undefined,
      };
    case 'RefundFailed':
      return {
        ...refund,
        status: 'failed',
        unknownSince: undefined,
        failureCode: event.code,
        transferReversed: event.transferReversed,
      };
  }
}

function opened(event: RefundEvent, createdAt: number): Refund | undefined {
  if (event.type !== 'RefundProposed' && event.type !== 'RefundRequested') return undefined;
  const { refundId, paymentId, amountMinor, currency, fingerprint, sealedReason, requestedBy } = event;
  if (fingerprint === undefined || sealedReason === undefined || !requestedBy) return undefined;
  return {
    refundId,
    paymentId,
    amountMinor,
    currency,
    status: 'needs_approval',
    fingerprint,
    sealedReason,
    requestedBy,
    approvedBy: [],
    createdAt,
  };
}

export function totalOf(refunds: readonly Refund[], ...statuses: RefundStatus[]): number {
  return refunds.reduce((sum, { status, amountMinor }) => (statuses.includes(status) ? sum + amountMinor : sum), 0);
}
