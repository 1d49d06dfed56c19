export { AgentLookups } from './agent-lookups.js';
export {
  type AuthorizationView,
  Checkout,
  RedeemAuthorization,
  ReportCharge,
  ReportRefund,
} from './commands/checkout.js';
export { ConfirmPayment, WithdrawPayment } from './commands/confirm-payment.js';
export { ChooseMerchant, SetFreeze, SetOwnLimits, SetPaymentMethod } from './commands/controls.js';
export { EndMandate, GrantMandate, type MandateRequest, ProposeMandate } from './commands/mandates.js';
export {
  DRY_RUN_OUTCOMES,
  type DryRun,
  DryRunPayment,
  type PaymentRequest,
  ProposePayment,
} from './commands/propose-payment.js';
export { CancelRefund, ReadRefundReason, RequestRefund, ReviewRefund } from './commands/refunds.js';
export { type QuoteRequest, type QuoteView, RegisterQuote } from './commands/register-quote.js';
export { MERCHANT_CHOICES, type MerchantChoice } from './domain/controls.js';
export { DISPUTE_STATUSES, type DisputeStatus } from './domain/disputes.js';
export { paymentsErasure } from './domain/erasure.js';
export { ALERT_CODES, type Intent, type PaymentEvent, type Verdict } from './domain/events.js';
export { recordCharge } from './domain/execution.js';
export { type Grounds, groundsOf, type QuoteGrounds } from './domain/grounds.js';
export { findPayment, getPayment, MANDATE_ID, PAYMENT_ID, REFUND_ID } from './domain/history.js';
export { MANDATE_STATUSES, type MandateEvent, type MandateStatus } from './domain/mandates.js';
export { recordNews } from './domain/news.js';
export { type Payment, PAYMENT_STATUSES, type PaymentStatus, statusAt } from './domain/payment.js';
export { type CurrencyPolicy, LIMIT_NAMES, type Limits, PAYMENT_POLICY, type PaymentPolicy } from './domain/policy.js';
export { type Tier, TIERS } from './domain/reasons.js';
export { recoverPayment, recoverRefund } from './domain/recovery.js';
export { REFUND_STATUSES, type RefundStatus, totalOf } from './domain/refund.js';
export { recordRefund } from './domain/refunds.js';
export { type MandateStanding, type PaymentStanding, paymentStanding, type Spent } from './domain/standing.js';
export { PAYMENT_TRIAL } from './domain/trial.js';
export { type Allowance, type CurrencyAllowance, Lookups, type OwnMerchant } from './lookups.js';
export { PaymentsModule } from './payments.module.js';
export { LimitSet, PaymentRules } from './policy-schema.js';
export { ProviderNews } from './provider-news.js';
export { PaymentSearch, type SpendingView } from './read-models/payment-search.js';
export { paymentsProjection, storedPayments } from './read-models/payments-projection.js';
export { messageOf } from './reason-messages.js';
export { orderOf, Settlement, streamOf } from './settlement.js';
export type { DisputeView, MandateView, PaymentView, ReasonView, RefundView } from './views.js';
