import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { randomUUID } from 'node:crypto';
import { Deployment, type User, Users } from '#directory';
import type { Caller } from '#identity';
import { Ledger } from '#ledger';
import type { Intent } from '../domain/events.js';
import { PAYMENT_ID } from '../domain/history.js';
import { foresee, paymentOfKey, type Proposal, proposePayment } from '../domain/propose.js';
import { limitsOf, type Remaining, remainingOf } from '../domain/rules.js';
import { FactFinder } from '../fact-finder.js';
import { fingerprintOf, type Idempotent } from '../fingerprint.js';
import { Settlement } from '../settlement.js';
import { type PaymentView, Presenter } from '../views.js';
import { readWords } from '../words.js';

export interface PaymentRequest extends Omit<Intent, 'paymentId'> {
  readonly userId: string;
  /** The user's own words, exactly as they gave them. */
  readonly utterance?: string;
  readonly expiresInSeconds?: number;
}

@Injectable()
export class Proposals {
  constructor(
    private readonly deployment: Deployment,
    private readonly facts: FactFinder,
  ) {}

  /** All that `decide` needs, with the words read and then sealed. */
  prepare(request: PaymentRequest, { userKey, key }: User, idempotencyKey: string): Proposal {
    const { agentId, merchantId, amountMinor, currency, reference, quoteId, mandateId, utterance, expiresInSeconds } =
      request;
    const paymentId = this.deployment.idFor(PAYMENT_ID.prefix, userKey, idempotencyKey);
    const utteranceId = `utt${paymentId.slice(PAYMENT_ID.prefix.length)}`;
    return {
      intent: { paymentId, agentId, merchantId, amountMinor, currency, reference, quoteId, mandateId },
      fingerprint: fingerprintOf(key, [
        agentId,
        merchantId,
        amountMinor,
        currency,
        reference,
        quoteId,
        mandateId,
        utterance,
        expiresInSeconds,
      ]),
      utterance: utterance === undefined ? undefined : { utteranceId, sealed: key.seal(utterance, utteranceId) },
      words: utterance === undefined ? undefined : readWords(utterance, request),
      openSeconds: expiresInSeconds,
      facts: this.facts.about(request),
    };
  }
}

export class ProposePayment extends Command<Idempotent<PaymentView>> {
  constructor(
    readonly request: PaymentRequest,
    readonly idempotencyKey: string,
    readonly caller: Caller,
  ) {
    super();
  }
}

@CommandHandler(ProposePayment)
export class ProposePaymentHandler implements ICommandHandler<ProposePayment> {
  constructor(
    private readonly users: Users,
    private readonly proposals: Proposals,
    private readonly ledger: Ledger,
    private readonly settlement: Settlement,
    private readonly presenter: Presenter,
  ) {}

  async execute({ request, idempotencyKey, caller }: ProposePayment): Promise<Idempotent<PaymentView>> {
    const user = await this.users.byId(request.userId);
    const input = this.proposals.prepare(request, user, idempotencyKey);
    const { decided, replayed } = await this.ledger.transact(
      { stream: user.stream, decider: proposePayment, input, origin: caller },
      (stream, events) => ({
        decided: paymentOfKey(stream, input.intent.paymentId),
        replayed: !events.some(({ type }) => type === 'IntentRecorded'),
      }),
    );
    const payment = replayed ? decided : await this.settlement.charge(decided, caller);
    return { result: this.presenter.payment(payment, user.userId), replayed };
  }
}

export const DRY_RUN_OUTCOMES = ['authorized', 'needs_confirmation', 'rejected', 'existing_payment'] as const;

export interface DryRun extends Pick<PaymentView, 'tier' | 'reasons'> {
  readonly outcome: (typeof DRY_RUN_OUTCOMES)[number];
  /** The live or paid payment that the order already has. */
  readonly existingPaymentId?: string;
  /** Before this payment. Null for a currency that has no limits, and so cannot be paid in. */
  readonly remaining: Remaining | null;
}

export class DryRunPayment extends Command<DryRun> {
  constructor(readonly request: PaymentRequest) {
    super();
  }
}

@CommandHandler(DryRunPayment)
export class DryRunPaymentHandler implements ICommandHandler<DryRunPayment> {
  constructor(
    private readonly users: Users,
    private readonly proposals: Proposals,
    private readonly ledger: Ledger,
    private readonly presenter: Presenter,
  ) {}

  async execute({ request }: DryRunPayment): Promise<DryRun> {
    const user = await this.users.byId(request.userId);
    const proposal = this.proposals.prepare(request, user, randomUUID());
    return this.ledger.read(user.stream, (stream): DryRun => {
      const { id, status, tier, reasons } = this.presenter.payment(foresee(stream, proposal), user.userId);
      const limits = limitsOf(stream, proposal.facts.policy.document, request.currency);
      const remaining = limits ? remainingOf(stream, limits, request.currency) : null;
      if (id !== proposal.intent.paymentId)
        return { outcome: 'existing_payment', existingPaymentId: id, tier, reasons, remaining };
      return {
        outcome: status === 'needs_confirmation' || status === 'rejected' ? status : 'authorized',
        tier,
        reasons,
        remaining,
      };
    });
  }
}
