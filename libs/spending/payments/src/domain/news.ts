import type { Decider, StreamView } from '#core/ledger';
import { sameMoney } from '#core/money';
import type { ChargeNews, DisputeNews, News, RefundNews } from '#spending/providers';
import { Refusal, unavailable } from '#core/refusal';
import type { AlertCode, PaymentEvent } from './events.js';
import { recordCharge } from './execution.js';
import { findPayment, recall } from './history.js';
import { type Payment, wasPaid } from './payment.js';
import { refundEvents } from './refunds.js';

export interface NewsReport {
  /** Whose signature the delivery carried. */
  readonly provider: string;
  readonly account: string;
  readonly news: News;
}

/** Records a provider's news about a payment. News that is repeated, or comes out of order, changes nothing. */
export const recordNews: Decider<NewsReport, PaymentEvent> = {
  name: 'RecordNews',
  urgent: true,
  prefetch: ({ news }) => [news.paymentId],
  decide(stream, { provider, account, news }) {
    const payment = findPayment(stream, news.paymentId);
    const route = payment?.authorization?.route;
    if (!payment || route?.provider !== provider || route.account !== account)
      return new Refusal('not_found', 'payment_not_found', 'No such payment was sent to this account.');
    if (news.kind === 'charge') return chargeNewsEvents(stream, payment, news);
    if (!wasPaid(payment))
      return unavailable('payment_not_settled', 'The charge that this follows is not recorded yet. Send it again.');
    return news.kind === 'refund' ? refundNewsEvents(payment, news) : disputeEvents(stream, news);
  },
};

function chargeNewsEvents(stream: StreamView, payment: Payment, news: ChargeNews): readonly PaymentEvent[] | Refusal {
  const { paymentId, providerRef, outcome } = news;
  // An open charge is left to the request that is sending it, or to the settlement job.
  if (outcome.status === 'unknown') return [];
  if (outcome.status === 'succeeded') {
    if (!sameMoney(news, payment.intent)) return alertOnce(stream, news, 'charged_other_amount');
    if (wasPaid(payment) && payment.providerRef !== providerRef) return alertOnce(stream, news, 'charged_twice');
  }
  return recordCharge.decide(stream, { paymentId, outcome, about: providerRef });
}

export function alertOnce(
  stream: StreamView,
  { paymentId, providerRef }: Pick<ChargeNews, 'paymentId' | 'providerRef'>,
  code: AlertCode,
): PaymentEvent[] {
  const raised = recall(stream, paymentId).some(
    ({ event }) => event.type === 'AlertRaised' && event.code === code && event.providerRef === providerRef,
  );
  return raised ? [] : [{ type: 'AlertRaised', paymentId, code, providerRef }];
}

export function refundNewsEvents(payment: Payment, news: RefundNews): PaymentEvent[] {
  const { paymentId, refundId, providerRef, amountMinor, currency, outcome } = news;
  const ours = payment.refunds.find(
    (refund) =>
      refund.refundId === refundId && sameMoney(refund, news) && (refund.providerRef ?? providerRef) === providerRef,
  );
  if (ours) return refundEvents(ours, outcome);

  const known = payment.outsideRefunds?.find((refund) => refund.providerRef === providerRef);
  const about = { paymentId, providerRef, amountMinor, currency };
  // A failure is recorded even for an unknown refund, so that delayed news of its success is then ignored.
  if (outcome.status === 'failed') return known?.failed ? [] : [{ type: 'OutsideRefundFailed', ...about }];
  if (known) return [];
  return [
    { type: 'OutsideRefundRecorded', ...about },
    { type: 'AlertRaised', paymentId, code: 'refunded_outside', providerRef },
  ];
}

function disputeEvents(stream: StreamView, news: DisputeNews): PaymentEvent[] {
  const { paymentId, disputeId, stepId, amountMinor, currency, feeMinor, result } = news;
  if (recall(stream, paymentId).some(({ event }) => 'stepId' in event && event.stepId === stepId)) return [];
  const about = { paymentId, disputeId, stepId, amountMinor, currency };
  switch (news.step) {
    case 'opened':
      return [
        { type: 'DisputeOpened', ...about },
        { type: 'AlertRaised', paymentId, code: 'disputed', providerRef: disputeId },
      ];
    case 'funds_withdrawn':
      return [{ type: 'DisputeFundsWithdrawn', ...about, feeMinor }];
    case 'funds_reinstated':
      return [{ type: 'DisputeFundsReinstated', ...about, feeMinor }];
    case 'closed':
      return result ? [{ type: 'DisputeClosed', ...about, result }] : [];
  }
}
