import type { DomainEvent } from '#core/ledger';
import type { DecisionComparison, PastCommit, BacktestStream } from '#context/policy';
import { Refusal } from '#core/refusal';
import { type Confirmation, confirmed, confirmPayment } from './confirm.js';
import type { Intent, PaymentEvent, RetryEvent } from './events.js';
import { chargeEvents } from './execution.js';
import { findPayment, getPayment } from './history.js';
import { statusAt, wasPaid } from './payment.js';
import { type Proposal, proposePayment } from './propose.js';
import { isRejection, type Tier } from './reasons.js';
import { approvalsNeeded, type RefundRequest, requestRefund } from './refunds.js';
import { type Facts, judge } from './rules.js';

interface DecisionSummary {
  readonly name: Tier | 'authorized' | 'rejected' | 'existing_payment' | 'refused';
  readonly reasons: readonly { readonly code: string }[];
}

const UNANSWERED = { PaymentDeclined: 'declined', ConfirmationExpired: 'expired', PaymentCancelled: 'cancelled' };
const NOTHING: readonly DecisionComparison[] = [];

function summaryOf(decided: readonly DomainEvent[] | Refusal): DecisionSummary {
  if (decided instanceof Refusal) return { name: 'refused', reasons: [decided] };
  for (const event of decided as readonly (PaymentEvent | RetryEvent)[]) {
    if (event.type === 'PaymentRejected') return { name: 'rejected', reasons: event.reasons };
    if (event.type === 'ConfirmationRequested') return { name: event.tier, reasons: event.reasons };
    if (event.type === 'PaymentAuthorized')
      return { name: event.tier === 'auto' ? 'auto' : 'authorized', reasons: event.reasons };
  }
  return { name: 'existing_payment', reasons: [] };
}

const asks = ({ name }: DecisionSummary): boolean => name === 'confirm' || name === 'strong';
const pays = ({ name }: DecisionSummary): boolean => name === 'auto' || name === 'authorized';
const has = (events: readonly DomainEvent[], wanted: string): boolean => events.some(({ type }) => type === wanted);

function compare(
  decision: string,
  intent: Intent,
  was: string,
  would: string,
  why: DecisionSummary['reasons'] = [],
): DecisionComparison {
  const { paymentId: id, agentId, merchantId, amountMinor, currency } = intent;
  const reasons = why.map(({ code }) => code);
  return { decision, id, agentId, merchantId, money: { amountMinor, currency }, was, would, reasons };
}

/**
 * One user's payments under a draft. Each decision sees the spending that the draft's earlier decisions would have
 * left. Where history cannot say what came next, the money is taken to move: a user who is newly asked says yes, and a
 * charge that is newly sent succeeds.
 */
export class PaymentBacktest {
  /** Payments that really waited for the user but need no confirmation under the draft, until history shows their end. */
  private readonly unasked = new Set<string>();
  private hasDiverged = false;

  constructor(private readonly stream: BacktestStream) {}

  redecide(commit: PastCommit): readonly DecisionComparison[] {
    const proposal = commit.inputFor(proposePayment);
    if (proposal) return this.propose(proposal, commit.events);
    const confirmation = commit.inputFor(confirmPayment);
    if (confirmation) return this.confirm(confirmation, commit.events);
    const refund = commit.inputFor(requestRefund);
    return [...(refund ? this.refund(refund, commit.events) : NOTHING), ...this.follow(commit.events)];
  }

  private propose(proposal: Proposal, recorded: readonly DomainEvent[]): DecisionComparison[] {
    const { intent, facts } = proposal;
    const decided = proposePayment.decide(this.stream, proposal);
    const [was, would] = [summaryOf(recorded), summaryOf(decided)];
    const events = decided instanceof Refusal ? [] : decided;
    this.stream.append(events);
    const comparison = compare('proposal', intent, was.name, would.name, would.reasons);
    if (was.name === would.name) return [comparison, ...nightAlert(intent, recorded, events)];

    this.hasDiverged = true;
    if (asks(was)) {
      if (pays(would)) this.unasked.add(intent.paymentId);
    } else if (asks(would) || pays(would)) {
      if (asks(would)) this.stream.append(this.assumeConfirmed(intent.paymentId, facts));
      if (!pays(was)) this.charge(intent.paymentId);
    }
    return [comparison];
  }

  private confirm(confirmation: Confirmation, recorded: readonly DomainEvent[]): readonly DecisionComparison[] {
    const { paymentId, followerId, facts } = confirmation;
    const payment = findPayment(this.stream, paymentId);
    const isOffer = has(recorded, 'MerchantOfferClosed');
    // The user would never have been asked, and the proposal's comparison has said so.
    if (!payment || (payment.status === 'rejected' && !isOffer)) return NOTHING;
    const intent = isOffer ? { ...payment.intent, paymentId: followerId } : payment.intent;
    const was = summaryOf(recorded);
    if (this.unasked.delete(paymentId)) {
      if (!pays(was)) this.charge(paymentId);
      return [compare('confirmation', intent, was.name, 'authorized')];
    }

    const status = statusAt(payment, this.stream.now);
    let decided: readonly DomainEvent[] | Refusal = confirmPayment.decide(this.stream, confirmation);
    // The draft asks for a factor that the user had no cause to give.
    if (decided instanceof Refusal && status === 'needs_confirmation') decided = this.assumeConfirmed(paymentId, facts);
    if (decided instanceof Refusal) {
      this.hasDiverged = true;
      this.stream.append(recorded.filter(({ type }) => type === 'MerchantChosen'));
      return [compare('confirmation', intent, was.name, status, status === 'rejected' ? payment.reasons : [])];
    }
    const would = summaryOf(decided);
    this.stream.append(decided);
    this.hasDiverged ||= was.name !== would.name;
    if (pays(would) && !pays(was)) this.charge(intent.paymentId);
    const comparison = compare('confirmation', intent, was.name, would.name, would.reasons);
    return was.name === would.name ? [comparison, ...nightAlert(intent, recorded, decided)] : [comparison];
  }

  /** A refund gives nothing back to the limits, so it is only compared. It then goes on as it really did. */
  private refund(request: RefundRequest, recorded: readonly DomainEvent[]): readonly DecisionComparison[] {
    const { paymentId, refundId, amountMinor, policy } = request;
    const payment = findPayment(this.stream, paymentId);
    const was = has(recorded, 'RefundRequested') ? 1 : has(recorded, 'RefundApproved') ? 2 : undefined;
    if (!payment || !wasPaid(payment) || was === undefined) return NOTHING;
    const named = (count: number): string => (count === 1 ? 'one_approval' : 'two_approvals');
    const would = approvalsNeeded(payment, amountMinor, policy.document);
    return [compare('refund', { ...payment.intent, paymentId: refundId, amountMinor }, named(was), named(would))];
  }

  /** What no policy decides stays as it happened, unless its payment would not have got that far under the draft. */
  private follow(recorded: readonly DomainEvent[]): readonly DecisionComparison[] {
    if (!this.hasDiverged) {
      this.stream.append(recorded);
      return NOTHING;
    }
    const comparisons: DecisionComparison[] = [];
    for (const event of recorded) {
      if (!('paymentId' in event)) {
        this.stream.append([event]);
        continue;
      }
      const { type, paymentId } = event as PaymentEvent;
      const payment = findPayment(this.stream, paymentId);
      if (!payment) continue;
      const ending = (UNANSWERED as Partial<Record<string, string>>)[type];
      if (ending !== undefined && this.unasked.delete(paymentId)) {
        this.charge(paymentId);
        comparisons.push(compare('confirmation', payment.intent, ending, 'authorized'));
      } else if (payment.authorization) this.stream.append([event]);
      else if (payment.status === 'rejected' ? type === 'MerchantOfferClosed' : ending !== undefined)
        this.stream.append([event]);
    }
    return comparisons;
  }

  private assumeConfirmed(paymentId: string, facts: Facts): PaymentEvent[] {
    const { intent, tier, reasons } = getPayment(this.stream, paymentId);
    const rejections = judge(this.stream, intent, facts, 'confirmation').filter(isRejection);
    return confirmed(this.stream, intent, tier, rejections.length > 0 ? rejections : reasons, { facts });
  }

  private charge(paymentId: string): void {
    this.stream.append(chargeEvents(getPayment(this.stream, paymentId), { status: 'succeeded', providerRef: '' }));
  }
}

function nightAlert(
  intent: Intent,
  recorded: readonly DomainEvent[],
  decided: readonly DomainEvent[],
): DecisionComparison[] {
  const [was, would] = [has(recorded, 'AlertRaised'), has(decided, 'AlertRaised')];
  const named = (raised: boolean): string => (raised ? 'alert' : 'no_alert');
  return was || would ? [compare('night_alert', intent, named(was), named(would))] : [];
}
