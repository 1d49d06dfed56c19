import { Injectable } from '@nestjs/common';
import { Directory, ServiceState } from '#context/directory';
import { Links } from '#context/identity';
import type { StreamView } from '#core/ledger';
import { Clock, toIso } from '#core/time';
import { SubjectKey } from '#core/vault';
import { refundedOutsideMinor } from '../domain/disputes.js';
import { budgetOf, type Mandate } from '../domain/mandates.js';
import { isOfferOpen, type Payment, statusAt } from '../domain/payment.js';
import { type Refund, totalOf } from '../domain/refund.js';
import { mandateSummaryOf } from '../domain/spending-summary.js';
import { messageOf } from './reason-messages.js';
import type { MandateView, PaymentView, RefundView } from './views.js';

/** Turns the domain's state into what callers see, the same for every transport. */
@Injectable()
export class PaymentPresenter {
  constructor(
    private readonly directory: Directory,
    private readonly links: Links,
    private readonly clock: Clock,
    private readonly serviceState: ServiceState,
  ) {}

  payment(payment: Payment, userId: string | null): PaymentView {
    const { intent, ending, language, authorization, expiresAt } = payment;
    const now = this.clock.now();
    const status = statusAt(payment, now);
    const isOpen = status === 'processing';
    const waits = status === 'needs_confirmation' || isOfferOpen(payment, now);
    return {
      id: intent.paymentId,
      status,
      tier: payment.tier,
      reasons: (ending ? [ending, ...payment.reasons] : payment.reasons).map((reason) => ({
        code: reason.code,
        message: messageOf(reason, intent, language),
      })),
      amountMinor: intent.amountMinor,
      refundedMinor: totalOf(payment.refunds, 'refunded'),
      refundedOutsideMinor: payment.outsideRefunds && refundedOutsideMinor(payment.outsideRefunds),
      disputes: payment.disputes?.map(({ disputeId, openedAt, ...dispute }) => ({
        id: disputeId,
        ...dispute,
        openedAt: toIso(openedAt),
      })),
      currency: intent.currency,
      userId,
      agentId: intent.agentId,
      agentName: this.directory.agents.lastKnown.get(intent.agentId)?.name,
      merchantId: intent.merchantId,
      merchantName: this.directory.merchants.lastKnown.get(intent.merchantId)?.name,
      reference: intent.reference,
      quoteId: intent.quoteId,
      mandateId: intent.mandateId,
      said: payment.reasons.find(({ said }) => said)?.said,
      approvalUrl:
        waits || (isOpen && payment.actionUrl !== undefined) ? this.links.approval(intent.paymentId) : undefined,
      expiresAt: waits && expiresAt !== undefined ? toIso(expiresAt) : undefined,
      follows: payment.follows,
      followedBy: payment.followedBy,
      provider: authorization?.route.provider,
      sandbox: authorization?.sandbox,
      providerRef: payment.providerRef,
      providerCode: ending?.providerCode,
      outcomeUnknown: isOpen ? payment.unknownSince !== undefined : undefined,
      traceId: payment.traceId,
      createdAt: toIso(payment.createdAt),
    };
  }

  /** With the user's key, the sealed reason is shown. */
  refund(refund: Refund, { authorization }: Pick<Payment, 'authorization'>, key?: SubjectKey): RefundView {
    return {
      id: refund.refundId,
      status: refund.status,
      paymentId: refund.paymentId,
      amountMinor: refund.amountMinor,
      currency: refund.currency,
      reason: key?.tryOpen(refund.sealedReason, refund.refundId),
      requestedBy: refund.requestedBy,
      approvedBy: refund.approvedBy,
      provider: authorization?.route.provider,
      sandbox: authorization?.sandbox,
      providerRef: refund.providerRef,
      providerCode: refund.failureCode,
      outcomeUnknown: refund.status === 'processing' ? refund.unknownSince !== undefined : undefined,
      cancelling: (refund.status === 'processing' && refund.stoppedAt !== undefined) || undefined,
      createdAt: toIso(refund.createdAt),
    };
  }

  mandate(stream: StreamView, mandate: Mandate, key?: SubjectKey): MandateView {
    const { mandateId, terms, sealedDescription } = mandate;
    const summary = mandateSummaryOf(stream, mandate, this.serviceState.lastKnown);
    return {
      ...summary,
      agentName: this.directory.agents.lastKnown.get(terms.agentId)?.name ?? terms.agentId,
      merchantNames: terms.merchantIds.map((id) => this.directory.merchants.lastKnown.get(id)?.name ?? id),
      description: sealedDescription === undefined ? undefined : key?.open(sealedDescription, mandateId),
      periodEndsAt: toIso(budgetOf(stream, mandate).window.endsAt),
      approvalUrl: summary.status === 'needs_confirmation' ? this.links.approval(mandateId) : undefined,
      createdAt: toIso(mandate.createdAt),
    };
  }
}
