import type { Type } from '@nestjs/common';
import type { Job } from '#jobs';
import type { Projection, Slice } from '#ledger';
import { AgentLookups } from './agent-lookups.js';
import { Checkout, RedeemAuthorizationHandler, ReportChargeHandler, ReportRefundHandler } from './commands/checkout.js';
import { ConfirmPaymentHandler, WithdrawPaymentHandler } from './commands/confirm-payment.js';
import {
  ChooseMerchantHandler,
  SetFreezeHandler,
  SetOwnLimitsHandler,
  SetPaymentMethodHandler,
} from './commands/controls.js';
import { EndMandateHandler, GrantMandateHandler, ProposeMandateHandler } from './commands/mandates.js';
import { DryRunPaymentHandler, ProposePaymentHandler, Proposals } from './commands/propose-payment.js';
import {
  CancelRefundHandler,
  ReadRefundReasonHandler,
  RequestRefundHandler,
  ReviewRefundHandler,
} from './commands/refunds.js';
import { RegisterQuoteHandler } from './commands/register-quote.js';
import { controlsSlice } from './domain/controls.js';
import { historySlice } from './domain/history.js';
import { mandatesSlice } from './domain/mandates.js';
import { recentSlice } from './domain/recent.js';
import { spendingSlice } from './domain/spending.js';
import { unrecordedUsesSlice } from './domain/unrecorded-uses.js';
import { FactFinder } from './fact-finder.js';
import { ExpiryJob, ProviderPollJob, SettlementJob, TransferJob } from './jobs.js';
import { Lookups } from './lookups.js';
import { OrderFinder } from './order-finder.js';
import { PartyFinder } from './parties.js';
import { ProviderNews } from './provider-news.js';
import { PaymentSearch } from './read-models/payment-search.js';
import { paymentsProjection } from './read-models/payments-projection.js';
import { Settlement } from './settlement.js';
import { Presenter } from './views.js';

export const paymentSlices: Slice[] = [
  historySlice,
  controlsSlice,
  spendingSlice,
  recentSlice,
  mandatesSlice,
  unrecordedUsesSlice,
];

export const paymentProjections: Projection[] = [paymentsProjection];

export const paymentJobs: Type<Job>[] = [SettlementJob, ExpiryJob, TransferJob, ProviderPollJob];

export const paymentServices: Type[] = [
  ...[FactFinder, Presenter, Proposals, Settlement, ProviderNews, Checkout, Lookups, PaymentSearch],
  ...[PartyFinder, OrderFinder, AgentLookups],
  ...[ProposePaymentHandler, DryRunPaymentHandler, ConfirmPaymentHandler, WithdrawPaymentHandler, RegisterQuoteHandler],
  ...[RequestRefundHandler, ReviewRefundHandler, CancelRefundHandler, ReadRefundReasonHandler],
  ...[ProposeMandateHandler, GrantMandateHandler, EndMandateHandler],
  ...[RedeemAuthorizationHandler, ReportChargeHandler, ReportRefundHandler],
  ...[SetFreezeHandler, SetOwnLimitsHandler, ChooseMerchantHandler, SetPaymentMethodHandler],
];
