import type { Schemas } from '#client';
import { formatMoney, toDecimal } from '#core/money';
import type { Api } from './api.js';
import { askUser, next, type NextStep, type ToolReply } from './replies.js';

type Payment = Schemas['Payment'];
type Mandate = Schemas['Mandate'];
type Refund = Schemas['Refund'];

export function decimalIn(currency: string): (amountMinor: number) => string {
  return (amountMinor) => toDecimal({ amountMinor, currency });
}

const ONLY_IF_ASKED = 'Only if the user then asks for it again, call with the next `attempt`.';
const UNPAID = `Nothing was paid. Tell the user. ${ONLY_IF_ASKED}`;

const AFTER_PAYMENT: Readonly<Record<Payment['status'], NextStep>> = {
  executed: next('done', 'It is paid. Tell the user the amount and the merchant. Do not pay it again.'),
  refunded: next('done', 'It was paid, and has been refunded in full.'),
  needs_confirmation: askUser('confirm this payment, which is not yet paid'),
  processing: next(
    'wait',
    'The provider has not answered, and the money may have moved. Do not pay again or another way. Call wait_for_answer with the id.',
  ),
  rejected: next(
    'stop',
    `Nothing was paid. Tell the user the reasons. Do not split the amount, or change the merchant or the order number, to get around them. ${ONLY_IF_ASKED}`,
  ),
  declined: next('stop', `The user said no. Nothing was paid. ${ONLY_IF_ASKED}`),
  failed: next('stop', `The provider refused the charge. ${UNPAID}`),
  cancelled: next('stop', `It was cancelled. ${UNPAID}`),
  expired: next('stop', `The user did not answer in time. ${UNPAID}`),
};

const UNLISTED = next(
  'stop',
  'Nothing was paid, because the user has not listed this merchant. Only if the user themselves asked to pay it, give them approvalUrl, where they can add it and pay, and call wait_for_answer.',
);

const MISMATCHED = next(
  'ask_user',
  `This is not the amount that the user said. If that is your slip, as with fen for yuan, call cancel_payment and pay the right amount. Otherwise: ${AFTER_PAYMENT.needs_confirmation.instruction}`,
);

function afterPayment({ status, approvalUrl, reasons }: Payment): NextStep {
  if (approvalUrl === undefined) return AFTER_PAYMENT[status];
  if (status === 'processing') return askUser('finish this payment with their bank');
  if (status === 'rejected') return UNLISTED;
  return reasons.some(({ code }) => code === 'amount_mismatch' || code === 'amount_not_as_shown')
    ? MISMATCHED
    : AFTER_PAYMENT[status];
}

export function paymentReply(payment: Payment): ToolReply {
  const { id, status, currency, merchantId, merchantName, reference, reasons, approvalUrl, expiresAt, sandbox } =
    payment;
  const decimal = decimalIn(currency);
  const refunded = payment.refundedMinor > 0 ? decimal(payment.refundedMinor) : undefined;
  const about = { id, status, amount: decimal(payment.amountMinor), currency, refunded, merchantId, merchantName };
  // An unlisted merchant is just what injected text names, so its page is never pressed on the user.
  const url = status === 'rejected' ? undefined : approvalUrl;
  const lines = (): string[] => [
    `${merchantName ?? merchantId}: ${formatMoney(payment)}`,
    ...reasons.map(({ message }) => message),
  ];
  return {
    result: { ...about, reference, sandbox, reasons, approvalUrl, expiresAt, next: afterPayment(payment) },
    isOpen: status === 'processing' || approvalUrl !== undefined,
    page: url === undefined ? undefined : { id, url, message: lines().join('\n') },
  };
}

const NO_MANDATE = next('stop', 'This mandate cannot be used. Pay without it, and the user is asked where needed.');

export function mandateReply(mandate: Mandate): ToolReply {
  const { id, status, currency, merchantIds, period, maxCount, usedCount, expiresAt, approvalUrl: url } = mandate;
  const decimal = decimalIn(currency);
  const amounts = {
    maxPerPayment: decimal(mandate.maxPerPaymentMinor),
    budget: decimal(mandate.budgetMinor),
    budgetLeft: decimal(mandate.budgetLeftMinor),
  };
  const usable = status === 'active' ? next('continue', 'Give its id as `mandateId` when you call pay.') : NO_MANDATE;
  const then = url === undefined ? usable : askUser('grant this mandate');
  const terms = { merchantIds, currency, ...amounts, period, maxCount, usedCount, expiresAt };
  const message = 'An agent asks for a standing permission to pay.\n智能体请求一项长期付款授权。';
  return {
    result: { id, status, ...terms, approvalUrl: url, next: then },
    isOpen: url !== undefined,
    page: url === undefined ? undefined : { id, url, message },
  };
}

const NOT_REFUNDED = next('stop', 'The money was not refunded. Tell the user, and do not ask again.');

const AFTER_REFUND: Readonly<Record<Refund['status'], NextStep>> = {
  needs_approval: next(
    'done',
    'Staff will review it, which can take days. Tell the user that the refund is requested and not yet made. Do not ask again.',
  ),
  processing: next('wait', 'It is approved, and the provider has not answered. Call wait_for_answer with the id.'),
  refunded: next('done', 'The money has been refunded. Tell the user.'),
  failed: NOT_REFUNDED,
  declined: NOT_REFUNDED,
};

export function refundReply({ id, status, paymentId, amountMinor, currency, sandbox }: Refund): ToolReply {
  const amount = toDecimal({ amountMinor, currency });
  return {
    result: { id, status, paymentId, amount, currency, sandbox, next: AFTER_REFUND[status] },
    isOpen: status === 'needs_approval' || status === 'processing',
  };
}

type PendingRequest = Pick<Schemas['ConsentRequest'], 'id' | 'approver' | 'statement' | 'approvalUrl'>;

/** The part of a tool's reply that a pending consent request decides. */
export function awaitingConsent({ id, approver, statement, approvalUrl }: PendingRequest): {
  readonly about: { readonly id: string; readonly approvalUrl?: string; readonly next: NextStep };
  readonly page: ToolReply['page'];
} {
  if (approver === 'user')
    return {
      about: { id, approvalUrl, next: askUser('consent to this') },
      page: { id, url: approvalUrl, message: statement },
    };
  const then = next('wait', 'A reviewer has to approve this. Tell the user, and call wait_for_answer with the id.');
  return { about: { id, next: then }, page: undefined };
}

function consentReply(request: Schemas['ConsentRequest']): ToolReply {
  const { id, status, fields } = request;
  if (status === 'pending') {
    const { about, page } = awaitingConsent(request);
    return { result: { status, fields, ...about }, isOpen: true, page };
  }
  const then =
    status === 'approved'
      ? next('continue', 'It is approved, perhaps only in part. Now make the call that needed it, such as read_data.')
      : next('stop', 'Consent was not given. Go on without this data, and do not seek it another way.');
  return { result: { id, status, fields, next: then } };
}

export const ID_PATTERN = /^(pay|man|ref|req)_\w{1,60}$/;

/** How a payment, a mandate, a refund or a request for consent stands now. */
export async function fetchStatus(api: Api, id: string): Promise<ToolReply> {
  const path = { id };
  if (id.startsWith('man_')) return mandateReply(await api.call('getMandate', { path }));
  if (id.startsWith('ref_')) return refundReply(await api.call('getRefund', { path }));
  if (id.startsWith('req_')) return consentReply(await api.call('getConsentRequest', { path }));
  return paymentReply(await latestPayment(api, await api.call('getPayment', { path })));
}

/** When the user adds a rejected payment's merchant, a new payment takes its place. */
export async function latestPayment(api: Api, payment: Payment): Promise<Payment> {
  return payment.followedBy === undefined ? payment : api.call('getPayment', { path: { id: payment.followedBy } });
}
