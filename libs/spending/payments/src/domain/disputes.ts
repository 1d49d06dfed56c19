import type { Money } from '#core/money';
import type { DisputeEvent, OutsideRefundEvent } from './events.js';

export const DISPUTE_STATUSES = ['open', 'won', 'lost', 'dropped', 'prevented'] as const;
export type DisputeStatus = (typeof DISPUTE_STATUSES)[number];

/** The user's bank asks about a payment, or takes it back. The amount is what it claims. */
export interface Dispute extends Money {
  readonly disputeId: string;
  readonly status: DisputeStatus;
  /** False while it is only an inquiry, and again once the money has come back. */
  readonly fundsWithdrawn: boolean;
  readonly openedAt: number;
}

/** A refund of our payment that we did not ask for, as from the provider's dashboard. */
export interface OutsideRefund {
  readonly providerRef: string;
  readonly amountMinor: number;
  readonly failed: boolean;
}

export function evolveDisputes(disputes: readonly Dispute[], event: DisputeEvent, at: number): readonly Dispute[] {
  const { disputeId, amountMinor, currency } = event;
  if (event.type === 'DisputeOpened')
    return [...disputes, { disputeId, amountMinor, currency, status: 'open', fundsWithdrawn: false, openedAt: at }];
  return disputes.map((dispute) => {
    if (dispute.disputeId !== disputeId) return dispute;
    // A step of no amount moves only a fee.
    if (event.type !== 'DisputeClosed')
      return amountMinor === 0 ? dispute : { ...dispute, fundsWithdrawn: event.type === 'DisputeFundsWithdrawn' };
    // A lost dispute can still be won, but not the other way round, whichever was recorded first.
    return dispute.status === 'won' ? dispute : { ...dispute, status: event.result };
  });
}

export function evolveOutsideRefunds(
  refunds: readonly OutsideRefund[],
  { type, providerRef, amountMinor }: OutsideRefundEvent,
): readonly OutsideRefund[] {
  const others = refunds.filter((refund) => refund.providerRef !== providerRef);
  return [...others, { providerRef, amountMinor, failed: type === 'OutsideRefundFailed' }];
}

/** An inquiry does not count, since a refund is the usual way to end one. */
export function isChargedBack(disputes: readonly Dispute[] = []): boolean {
  return disputes.some(({ status, fundsWithdrawn }) => status === 'open' && fundsWithdrawn);
}

/** What the user has got back through their bank for good. */
export function lostMinor(disputes: readonly Dispute[] = []): number {
  return disputes.reduce(
    (sum, { status, amountMinor }) => (status === 'lost' || status === 'prevented' ? sum + amountMinor : sum),
    0,
  );
}

/** What the user's bank has taken back, for good or while a dispute is open. */
export function takenByBankMinor(disputes: readonly Dispute[] = []): number {
  const open = disputes.filter((dispute) => isChargedBack([dispute]));
  return open.reduce((sum, { amountMinor }) => sum + amountMinor, lostMinor(disputes));
}

export function refundedOutsideMinor(refunds: readonly OutsideRefund[] = []): number {
  return refunds.reduce((sum, { failed, amountMinor }) => (failed ? sum : sum + amountMinor), 0);
}
