import { Injectable } from '@nestjs/common';
import { Directory, profileOf, type RecordHolder, type User, Users } from '#context/directory';
import { type Caller, ownerOf } from '#context/identity';
import { Ledger, type RecordedEvent, type StreamView } from '#core/ledger';
import { shownBinding } from '#context/tasks';
import { toIso } from '#core/time';
import { controlsSlice, type MerchantChoice } from '../domain/controls.js';
import { findEvent, getPayment } from '../domain/history.js';
import { MANDATE_ID, PAYMENT_ID, REFUND_ID } from '../domain/ids.js';
import { getMandate, mandatesSlice } from '../domain/mandates.js';
import { openActionUrl, type Payment } from '../domain/payment.js';
import type { Limits } from '../domain/policy.js';
import { findQuote } from '../domain/quotes.js';
import { getRefund } from '../domain/refunds.js';
import { limitsOf, type Remaining, remainingOf } from '../domain/rules.js';
import { currentWindow } from '../domain/spending.js';
import { FactFinder } from '../fact-finder.js';
import { itemsOf } from '../quote-items.js';
import { PaymentPresenter } from './payment-presenter.js';
import type { MandateView, PaymentView, RefundView } from './views.js';

export interface CurrencyAllowance {
  readonly currency: string;
  /** The lower of the organisation's and the user's own. */
  readonly limits: Limits;
  readonly ownLimits: Partial<Limits>;
  readonly remaining: Remaining;
}

export interface Allowance {
  readonly paymentsEnabled: boolean;
  readonly frozen: boolean;
  readonly dayEndsAt: string;
  readonly monthEndsAt: string;
  readonly currencies: CurrencyAllowance[];
}

export interface OwnMerchant {
  readonly id: string;
  readonly name: string;
  readonly choice: MerchantChoice;
}

/** Answers about one user from the head of their stream, so they never lag and do not wait for a read model's rebuild. */
@Injectable()
export class PaymentQueries {
  constructor(
    private readonly users: Users,
    private readonly directory: Directory,
    private readonly facts: FactFinder,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async payment(paymentId: string, caller: Caller): Promise<PaymentView> {
    const user = await this.users.holderOf(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    return this.ledger.read(user.stream, (stream) => {
      const payment = getPayment(stream, paymentId);
      const { principal } = caller;
      if (principal.role !== 'user') return this.presenter.payment(payment, user.userId);
      const view = this.presenter.payment(
        { ...payment, language: principal.language ?? payment.language },
        user.userId,
      );
      return { ...view, ...forOwner(stream, payment, user) };
    });
  }

  async events(paymentId: string, caller: Caller): Promise<RecordedEvent[]> {
    const { stream } = await this.users.holderOf(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    return this.ledger.read(stream, (view) => [...view.recall(getPayment(view, paymentId).intent.paymentId)]);
  }

  async refund(refundId: string, caller: Caller): Promise<RefundView> {
    const { stream, key } = await this.users.holderOf(ownerOf(refundId, REFUND_ID, caller), 'refund');
    const { refund, payment } = await this.ledger.read(stream, (view) => getRefund(view, refundId));
    return this.presenter.refund(refund, payment, caller.principal.role === 'user' ? key : undefined);
  }

  async mandate(mandateId: string, caller: Caller): Promise<MandateView> {
    const { stream, key } = await this.users.holderOf(ownerOf(mandateId, MANDATE_ID, caller), 'mandate');
    const unsealWith = caller.principal.role === 'user' ? key : undefined;
    return this.ledger.read(stream, (view) => this.presenter.mandate(view, getMandate(view, mandateId), unsealWith));
  }

  /** Newest first. */
  mandates({ stream, key }: User, caller: Caller): Promise<MandateView[]> {
    const unsealWith = caller.principal.role === 'user' ? key : undefined;
    return this.ledger.read(stream, (view) =>
      [...view.state(mandatesSlice).byId.values()]
        .reverse()
        .map((mandate) => this.presenter.mandate(view, mandate, unsealWith)),
    );
  }

  allowance({ stream, userKey }: User, agentId?: string): Promise<Allowance> {
    const policy = this.facts.policyFor({ userKey, agentId }).document;
    return this.ledger.read(stream, (view) => {
      const { paymentsEnabled, currencies } = profileOf(view);
      const { frozen, limits: own } = view.state(controlsSlice);
      const inCurrency = (currency: string): CurrencyAllowance[] => {
        const limits = limitsOf(view, policy, currency);
        return limits
          ? [{ currency, limits, ownLimits: own.get(currency) ?? {}, remaining: remainingOf(view, limits, currency) }]
          : [];
      };
      const endOf = (unit: 'day' | 'month'): string => toIso(currentWindow(view, unit).endsAt);
      return {
        paymentsEnabled,
        frozen,
        dayEndsAt: endOf('day'),
        monthEndsAt: endOf('month'),
        currencies: currencies.flatMap(inCurrency),
      };
    });
  }

  merchants({ stream }: User): Promise<OwnMerchant[]> {
    const nameOf = (id: string): string => this.directory.merchants.lastKnown.get(id)?.name ?? id;
    return this.ledger.read(stream, (view) =>
      [...view.state(controlsSlice).merchants].map(([id, choice]) => ({ id, name: nameOf(id), choice })),
    );
  }
}

function forOwner(stream: StreamView, payment: Payment, { key }: RecordHolder): Partial<PaymentView> {
  if (!key) return {};
  const { intent, follows } = payment;
  const words = findEvent(stream, follows ?? intent.paymentId, 'UtteranceRecorded');
  const quote = intent.quoteId === undefined ? undefined : findQuote(stream, intent.quoteId);
  return {
    utterance: words && key.tryOpen(words.sealed, words.utteranceId),
    shown: words?.sealedShown && key.tryOpen(words.sealedShown, shownBinding(words.utteranceId)),
    items: quote && itemsOf(quote, key),
    actionUrl: openActionUrl(payment),
  };
}
