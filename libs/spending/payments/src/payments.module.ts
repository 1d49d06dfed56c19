import { ScreeningModule } from '#access/screening';
import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Feature } from '#core/features';
import { ProvidersModule } from '#spending/providers';
import { RedeemAuthorizationHandler, ReportChargeHandler, ReportRefundHandler } from './commands/checkout.js';
import { ConfirmPaymentHandler, WithdrawPaymentHandler } from './commands/confirm-payment.js';
import {
  ChooseMerchantHandler,
  SetFreezeHandler,
  SetOwnLimitsHandler,
  SetPaymentMethodHandler,
} from './commands/controls.js';
import { EndMandateHandler, GrantMandateHandler, ProposeMandateHandler } from './commands/mandates.js';
import { NewsRecorder } from './commands/news-recorder.js';
import { OrderFinder } from './commands/order-finder.js';
import { PartyFinder } from './commands/parties.js';
import { Proposals } from './commands/proposals.js';
import { DryRunPaymentHandler, ProposePaymentHandler } from './commands/propose-payment.js';
import {
  PollNewsHandler,
  ReceiveNewsHandler,
  RecordLookUpHandler,
  RecordNewsHandler,
} from './commands/provider-news.js';
import { EndOpenChargeHandler, RecoverPaymentHandler, RecoverRefundHandler } from './commands/recovery.js';
import {
  CancelRefundHandler,
  ReadRefundReasonHandler,
  RequestRefundHandler,
  ReviewRefundHandler,
} from './commands/refunds.js';
import { RegisterQuoteHandler } from './commands/register-quote.js';
import {
  SettleChargeHandler,
  SettleRefundHandler,
  SettleTransferHandler,
  TimeOutPaymentHandler,
} from './commands/settlement.js';
import { Settler } from './commands/settler.js';
import { lapseAuthorization, redeemAuthorization, reportCharge, reportRefund } from './domain/checkout.js';
import { confirmPayment, expireConfirmation, withdrawPayment } from './domain/confirm.js';
import { chooseMerchant, controlsSlice, setFreeze, setOwnLimits, setPaymentMethod } from './domain/controls.js';
import { paymentsErasure } from './domain/erasure.js';
import { recordCharge } from './domain/execution.js';
import { historySlice } from './domain/history.js';
import { recordLostCharge } from './domain/lost-charges.js';
import { endMandate, grantMandate, mandatesSlice, proposeMandate } from './domain/mandates.js';
import { recordNews } from './domain/news.js';
import { PAYMENT_POLICY } from './domain/policy.js';
import { proposePayment } from './domain/propose.js';
import { registerQuote } from './domain/quotes.js';
import { recentSlice } from './domain/recent.js';
import { recoverPayment, recoverRefund } from './domain/recovery.js';
import {
  approveRefund,
  declineRefund,
  readRefundReason,
  recordRefund,
  requestRefund,
  stopRefund,
} from './domain/refunds.js';
import { spendingSlice } from './domain/spending.js';
import { recordTransfer, requestTransfer } from './domain/transfers.js';
import { unrecordedUsesSlice } from './domain/unrecorded-uses.js';
import { FactFinder } from './fact-finder.js';
import { ExpiryJob, ProviderPollJob, SettlementJob, TransferJob } from './jobs.js';
import { AccountPayments } from './queries/account-payments.js';
import { AgentPaymentQueries } from './queries/agent-payment-queries.js';
import { CheckoutAuthorizations } from './queries/checkout-authorizations.js';
import { PaymentPresenter } from './queries/payment-presenter.js';
import { PaymentQueries } from './queries/payment-queries.js';
import { PaymentSearch } from './queries/payment-search.js';
import { paymentsProjection } from './read-models/payments-projection.js';

@Feature({
  imports: [DirectoryModule, IdentityModule, PolicyModule, ProvidersModule, ScreeningModule, TasksModule],
  slices: [historySlice, controlsSlice, spendingSlice, recentSlice, mandatesSlice, unrecordedUsesSlice],
  deciders: [
    lapseAuthorization,
    redeemAuthorization,
    reportCharge,
    reportRefund,
    confirmPayment,
    expireConfirmation,
    withdrawPayment,
    chooseMerchant,
    setFreeze,
    setOwnLimits,
    setPaymentMethod,
    recordCharge,
    recordLostCharge,
    endMandate,
    grantMandate,
    proposeMandate,
    recordNews,
    proposePayment,
    registerQuote,
    recoverPayment,
    recoverRefund,
    approveRefund,
    declineRefund,
    readRefundReason,
    recordRefund,
    requestRefund,
    stopRefund,
    recordTransfer,
    requestTransfer,
  ],
  projections: [paymentsProjection],
  jobs: [SettlementJob, ExpiryJob, TransferJob, ProviderPollJob],
  sealedFields: [
    { event: 'QuoteRegistered', field: 'sealedItems', name: 'items', binding: ({ quoteId }) => quoteId, isJson: true },
    {
      event: 'MandateProposed',
      field: 'sealedDescription',
      name: 'description',
      binding: ({ mandateId }) => mandateId,
    },
    { event: 'RefundProposed', field: 'sealedReason', name: 'reason', binding: ({ refundId }) => refundId },
    { event: 'RefundRequested', field: 'sealedReason', name: 'reason', binding: ({ refundId }) => refundId },
  ],
  policies: [PAYMENT_POLICY],
  erasure: [paymentsErasure],
  handlers: [
    ProposePaymentHandler,
    DryRunPaymentHandler,
    ConfirmPaymentHandler,
    WithdrawPaymentHandler,
    RegisterQuoteHandler,
    RequestRefundHandler,
    ReviewRefundHandler,
    CancelRefundHandler,
    ReadRefundReasonHandler,
    ProposeMandateHandler,
    GrantMandateHandler,
    EndMandateHandler,
    RedeemAuthorizationHandler,
    ReportChargeHandler,
    ReportRefundHandler,
    SetFreezeHandler,
    SetOwnLimitsHandler,
    ChooseMerchantHandler,
    SetPaymentMethodHandler,
    SettleChargeHandler,
    SettleRefundHandler,
    SettleTransferHandler,
    TimeOutPaymentHandler,
    ReceiveNewsHandler,
    PollNewsHandler,
    RecordNewsHandler,
    RecordLookUpHandler,
    RecoverPaymentHandler,
    RecoverRefundHandler,
    EndOpenChargeHandler,
  ],
  providers: [
    AccountPayments,
    FactFinder,
    PaymentPresenter,
    Proposals,
    Settler,
    NewsRecorder,
    CheckoutAuthorizations,
    PaymentQueries,
    PaymentSearch,
    PartyFinder,
    OrderFinder,
    AgentPaymentQueries,
  ],
  exports: [AccountPayments, AgentPaymentQueries, CheckoutAuthorizations, PaymentQueries, PaymentSearch],
})
export class PaymentsModule {}
