import { Injectable } from '@nestjs/common';
import { Directory, Operations } from '#context/directory';
import { Links } from '#context/identity';
import type { Actor, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import { Clock, toIso } from '#core/time';
import type { SubjectKey } from '#core/vault';
import { type DisputeStatus, refundedOutsideMinor } from './domain/disputes.js';
import type { Intent } from './domain/events.js';
import { budgetOf, type Mandate, type MandateStatus, mandateStatusAt, type MandateTerms } from './domain/mandates.js';
import { isOfferOpen, type Payment, type PaymentStatus, statusAt } from './domain/payment.js';
import type { Tier } from './domain/reasons.js';
import { type Refund, type RefundStatus, totalOf } from './domain/refund.js';
import { messageOf } from './reason-messages.js';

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

export interface MandateView extends Omit<MandateTerms, 'expiresAt'> {
  readonly id: string;
  readonly status: MandateStatus;
  readonly agentName: string;
  /** In the order of `merchantIds`. */
  readonly merchantNames: string[];
  readonly description?: string;
  readonly usedCount: number;
  readonly budgetLeftMinor: number;
  readonly periodEndsAt: string;
  readonly approvalUrl?: string;
  readonly expiresAt: string;
  readonly createdAt: string;
}

/** Turns the domain's state into what callers see, the same for every transport. */
@Injectable()
export class Presenter {
  constructor(
    private readonly directory: Directory,
    private readonly links: Links,
    private readonly clock: Clock,
    private readonly operations: Operations,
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
    const status = mandateStatusAt(mandate, stream.now, this.operations.lastKnown);
    const { window, leftMinor } = budgetOf(stream, mandate);
    return {
      id: mandateId,
      status,
      ...terms,
      agentName: this.directory.agents.lastKnown.get(terms.agentId)?.name ?? terms.agentId,
      merchantNames: terms.merchantIds.map((id) => this.directory.merchants.lastKnown.get(id)?.name ?? id),
      expiresAt: toIso(terms.expiresAt),
      description: sealedDescription === undefined ? undefined : key?.open(sealedDescription, mandateId),
      usedCount: mandate.count,
      budgetLeftMinor: leftMinor,
      periodEndsAt: toIso(window.endsAt),
      approvalUrl: status === 'needs_confirmation' ? this.links.approval(mandateId) : undefined,
      createdAt: toIso(mandate.createdAt),
    };
  }
}
