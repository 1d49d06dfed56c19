import { randomBytes } from 'node:crypto';

type Metadata = Record<string, string>;

interface Stored {
  id: string;
  created: number;
  amount: number;
  currency: string;
  metadata: Metadata;
}

export interface Intent extends Stored {
  status: string;
  customer: string | null;
  payment_method: string | null;
  transfer_data: { destination: string } | null;
  on_behalf_of?: string | null;
  latest_charge: string | null;
  last_payment_error: { code: string; decline_code?: string } | null;
  next_action: { type: string; redirect_to_url?: { url: string; return_url: string } } | null;
  cancellation_reason: string | null;
}

export interface Charge extends Stored {
  status: string;
  payment_intent: string;
  captured: boolean;
  amount_captured: number;
  amount_refunded: number;
  failure_code: string | null;
  outcome: { reason: string | null };
  transfer_data: Intent['transfer_data'];
  transfer?: string;
}

export interface Transfer extends Stored {
  destination: string;
  transfer_group: string | null;
  amount_reversed: number;
}

export interface Reversal extends Stored {
  transfer: string;
}

export interface Refund extends Stored {
  status: string;
  payment_intent: string;
  charge: string;
  failure_reason?: string;
  transfer_reversal: string | null;
}

export interface Dispute extends Stored {
  status: string;
  payment_intent: string;
  charge: string;
  balance_transactions: Movement[];
  payment_method_details: { card: { case_type: string } };
}

export interface Movement extends Stored {
  fee: number;
  net: number;
  reporting_category: string;
  source: string;
  charge?: Charge;
}

export class StripeFailure extends Error {
  constructor(
    readonly status: number,
    readonly code: string | undefined,
    readonly type = status === 402 ? 'card_error' : 'invalid_request_error',
  ) {
    super(code);
  }
}

const DECLINES: Partial<Record<string, string>> = {
  pm_declined: 'generic_decline',
  pm_stolen: 'stolen_card',
  pm_insufficient: 'insufficient_funds',
};

const WHOLE_UNITS = /^(bif|clp|djf|gnf|jpy|kmf|krw|mga|pyg|rwf|vnd|vuv|xaf|xof|xpf)$/;
const MAX_DIGITS: Partial<Record<string, number>> = { cop: 10, inr: 9 };
export const DISPUTE_FEE = 1500;

function stored(prefix: string, { amount, currency }: Pick<Stored, 'amount' | 'currency'>, metadata: Metadata = {}) {
  const id = `${prefix}_${randomBytes(12).toString('hex')}`;
  return { id, created: Math.floor(Date.now() / 1000), amount, currency, metadata };
}

/**
 * One Stripe account's objects and rules. As with test cards, the payment method chooses what happens:
 * `pm_declined`, `pm_stolen`, `pm_insufficient`, `pm_authenticate`, `pm_processing`, `pm_slow_refunds`, `pm_missing`.
 * Any other succeeds. `pm_processing` is a bank debit. The connected account `acct_abroad` is outside the platform's
 * region, and `acct_recipient` can only receive transfers.
 */
export class StripeAccount {
  readonly intents: Intent[] = [];
  readonly charges: Charge[] = [];
  readonly refunds: Refund[] = [];
  readonly disputes: Dispute[] = [];
  readonly transfers: Transfer[] = [];
  readonly reversals: Reversal[] = [];
  readonly movements: Movement[] = [];
  /** When set, charges are passed on in euros, at this rate. */
  euroRate?: number;
  /** While set, every new transfer or reversal by itself is refused with this code. */
  refusesTransfers?: string;
  /** Payment methods that their owner has since removed. */
  readonly detached = new Set<string>();

  constructor(private readonly emit: (type: string, object: Stored) => void) {}

  get<T extends Stored>(objects: T[], id: string | null | undefined) {
    const found = objects.find((object) => object.id === id);
    if (!found) throw new StripeFailure(404, 'resource_missing');
    return found;
  }

  create(
    fields: Pick<
      Intent,
      'amount' | 'currency' | 'metadata' | 'customer' | 'payment_method' | 'transfer_data' | 'on_behalf_of'
    >,
  ) {
    if (String(fields.amount).length > (MAX_DIGITS[fields.currency] ?? 12))
      throw new StripeFailure(400, 'amount_too_large');
    const isAbroad = fields.transfer_data?.destination === 'acct_abroad';
    if ((isAbroad && !fields.on_behalf_of) || fields.on_behalf_of === 'acct_recipient')
      throw new StripeFailure(400, undefined);
    if (fields.payment_method === 'pm_missing') throw new StripeFailure(400, 'resource_missing');
    const intent: Intent = {
      ...fields,
      ...stored('pi', fields, fields.metadata),
      status: 'requires_confirmation',
      latest_charge: null,
      last_payment_error: null,
      next_action: null,
      cancellation_reason: null,
    };
    this.intents.push(intent);
    this.emit('payment_intent.created', intent);
    return intent;
  }

  confirm(intent: Intent, how: { method: string | null; offSession: boolean; action: Intent['next_action'] }) {
    const method = how.method ?? intent.payment_method;
    if (!intent.status.startsWith('requires_') || method === null) {
      throw new StripeFailure(400, 'payment_intent_unexpected_state');
    }
    if (this.detached.has(method)) throw new StripeFailure(400, undefined);
    Object.assign(intent, { payment_method: method, last_payment_error: null });
    const reason = method === 'pm_authenticate' && how.offSession ? 'authentication_required' : DECLINES[method];
    if (reason) {
      const code = reason === 'authentication_required' ? reason : 'card_declined';
      Object.assign(this.attempt(intent, 'failed'), { failure_code: code, outcome: { reason } });
      this.decline(intent, { code, decline_code: reason });
      throw new StripeFailure(402, code);
    }
    if (method === 'pm_authenticate') {
      Object.assign(intent, { status: 'requires_action', next_action: how.action });
      this.emit('payment_intent.requires_action', intent);
      return intent;
    }
    this.attempt(intent, 'pending');
    intent.status = 'processing';
    return method === 'pm_processing' ? intent : this.settle(intent.id);
  }

  /** The user passes or fails 3-D Secure. */
  authenticate(intent: Intent, passes: boolean) {
    if (intent.status !== 'requires_action') throw new StripeFailure(400, 'payment_intent_unexpected_state');
    if (passes) this.settle(this.attempt(intent, 'pending').payment_intent);
    else this.decline(intent, { code: 'payment_intent_authentication_failure' });
  }

  /** A payment that was processing succeeds. */
  settle(id: string) {
    const intent = this.get(this.intents, id);
    const charge = this.get(this.charges, intent.latest_charge);
    Object.assign(intent, { status: 'succeeded', next_action: null });
    Object.assign(charge, { status: 'succeeded', amount_captured: charge.amount });
    this.move('charge', charge, charge, charge.amount, Math.round(charge.amount * 0.029) + 30);
    if (intent.transfer_data) {
      const money = this.euroRate ? { amount: Math.round(charge.amount * this.euroRate), currency: 'eur' } : charge;
      charge.transfer = this.send(money, intent.transfer_data.destination, `group_${intent.id}`).id;
    }
    this.emit('charge.succeeded', charge);
    this.emit('payment_intent.succeeded', intent);
    return intent;
  }

  /** The user's bank refuses a debit that was processing. */
  bounce(id: string) {
    const intent = this.get(this.intents, id);
    const failure = { status: 'failed', failure_code: 'insufficient_funds' };
    Object.assign(this.get(this.charges, intent.latest_charge), failure);
    this.decline(intent, { code: failure.failure_code });
  }

  /** A bank debit can be cancelled while it is processing. */
  cancel(intent: Intent, reason: string | null) {
    if (!/^(requires_|processing)/.test(intent.status)) throw new StripeFailure(400, 'payment_intent_unexpected_state');
    const cleared = { next_action: null, last_payment_error: null };
    Object.assign(intent, { status: 'canceled', cancellation_reason: reason, ...cleared });
    this.emit('payment_intent.canceled', intent);
    return intent;
  }

  refund(intentId: string | null, amount: number, metadata: Metadata = {}, reverseTransfer = false) {
    const intent = this.get(this.intents, intentId);
    if (intent.status !== 'succeeded' || (reverseTransfer && !intent.transfer_data)) {
      throw new StripeFailure(400, undefined);
    }
    const charge = this.get(this.charges, intent.latest_charge);
    if (this.disputes.some((dispute) => dispute.charge === charge.id && dispute.status === 'needs_response')) {
      throw new StripeFailure(400, 'charge_disputed');
    }
    if (charge.amount_refunded === charge.amount) throw new StripeFailure(400, 'charge_already_refunded');
    if (charge.amount_refunded + amount > charge.amount) throw new StripeFailure(400, 'amount_too_large');
    const transfer = reverseTransfer ? this.get(this.transfers, charge.transfer) : undefined;
    const reversal = transfer && this.takeBack(transfer, Math.round((transfer.amount * amount) / charge.amount));
    const refund: Refund = {
      ...stored('re', { amount, currency: charge.currency }, metadata),
      status: intent.payment_method === 'pm_slow_refunds' ? 'pending' : 'succeeded',
      payment_intent: intent.id,
      charge: charge.id,
      transfer_reversal: reversal?.id ?? null,
    };
    charge.amount_refunded += amount;
    this.refunds.push(refund);
    this.move('refund', refund, charge, -amount, 0);
    this.emit('refund.created', refund);
    return refund;
  }

  settleRefund(id: string) {
    this.emit('refund.updated', Object.assign(this.get(this.refunds, id), { status: 'succeeded' }));
  }

  transfer(money: Pick<Stored, 'amount' | 'currency'>, destination: string, group: string | null, metadata: Metadata) {
    if (this.refusesTransfers) throw new StripeFailure(400, this.refusesTransfers);
    if (destination === 'acct_abroad') throw new StripeFailure(400, 'transfers_not_allowed');
    return this.send(money, destination, group, metadata);
  }

  reverse(transferId: string, amount: number, metadata: Metadata) {
    if (this.refusesTransfers) throw new StripeFailure(400, this.refusesTransfers);
    return this.takeBack(this.get(this.transfers, transferId), amount, metadata);
  }

  /** What a connected account has been sent, less what was taken back. */
  balanceOf(destination: string) {
    return this.transfers
      .filter((transfer) => transfer.destination === destination)
      .reduce((sum, { amount, amount_reversed }) => sum + amount - amount_reversed, 0);
  }

  /** The user's bank sends a refund back. The money returns to the platform, and a reversed transfer stays so. */
  failRefund(id: string) {
    const refund = this.get(this.refunds, id);
    const charge = this.get(this.charges, refund.charge);
    Object.assign(refund, { status: 'failed', failure_reason: 'expired_or_canceled_card' });
    charge.amount_refunded -= refund.amount;
    this.move('refund_failure', refund, charge, refund.amount, 0);
    this.emit('refund.failed', refund);
  }

  /** An inquiry moves no money. Of prevented disputes, a block moves none, and a resolution pays the user. */
  openDispute(
    intentId: string,
    options: { amount?: number; inquiry?: boolean; prevented?: 'block' | 'resolution' } = {},
  ) {
    const caseType = options.prevented ?? (options.inquiry ? 'inquiry' : 'chargeback');
    const charge = this.get(this.charges, this.get(this.intents, intentId).latest_charge);
    const dispute: Dispute = {
      ...stored('du', { amount: options.amount ?? charge.amount, currency: charge.currency }),
      status: options.prevented ? 'prevented' : options.inquiry ? 'warning_needs_response' : 'needs_response',
      payment_intent: intentId,
      charge: charge.id,
      balance_transactions: [],
      payment_method_details: { card: { case_type: caseType } },
    };
    this.disputes.push(dispute);
    this.emit('charge.dispute.created', dispute);
    if (caseType === 'inquiry' || caseType === 'block') return dispute.id;
    dispute.balance_transactions.push(this.move('dispute', dispute, charge, -dispute.amount, DISPUTE_FEE));
    this.emit('charge.dispute.funds_withdrawn', dispute);
    return dispute.id;
  }

  closeDispute(id: string, status: 'won' | 'lost' | 'warning_closed', feeReturned = 0) {
    const dispute = Object.assign(this.get(this.disputes, id), { status });
    this.emit('charge.dispute.closed', dispute);
    if (status !== 'won') return;
    const charge = this.get(this.charges, dispute.charge);
    dispute.balance_transactions.unshift(this.move('dispute_reversal', dispute, charge, dispute.amount, -feeReturned));
    this.emit('charge.dispute.funds_reinstated', dispute);
  }

  /** The itemized balance change report, as CSV. */
  statement(from = 0, to = Infinity) {
    const header = 'balance_transaction_id,created_utc,available_on_utc,currency,gross,fee,net,reporting_category';
    const references = 'source_id,charge_id,payment_intent_id,customer_facing_amount,customer_facing_currency';
    const rows = this.movements
      .filter(({ created }) => created * 1000 >= from && created * 1000 < to)
      .map(({ id, created, currency, amount, fee, net, reporting_category, source, charge, metadata }) => {
        const digits = WHOLE_UNITS.test(currency) ? 0 : /^(bhd|jod|kwd|omr|tnd)$/.test(currency) ? 3 : 2;
        const sums = [amount, fee, net].map((units) => (units / 10 ** digits).toFixed(digits));
        const at = new Date(created * 1000).toISOString().slice(0, 19).replace('T', ' ');
        const ids = [charge?.metadata.paymentId, metadata.refundId];
        const about = [source, charge?.id, charge?.payment_intent, sums[0], currency];
        return [id, at, at, currency, ...sums, reporting_category, ...about, ...ids].join(',');
      });
    return [`${header},${references},payment_metadata[paymentId],refund_metadata[refundId]`, ...rows, ''].join('\n');
  }

  private send(money: Pick<Stored, 'amount' | 'currency'>, destination: string, group: string | null, metadata = {}) {
    const transfer = { ...stored('tr', money, metadata), destination, transfer_group: group, amount_reversed: 0 };
    this.transfers.push(transfer);
    this.move('transfer', transfer, undefined, -transfer.amount, 0);
    return transfer;
  }

  private takeBack(transfer: Transfer, amount: number, metadata = {}) {
    if (!(amount > 0) || transfer.amount_reversed + amount > transfer.amount) throw new StripeFailure(400, undefined);
    transfer.amount_reversed += amount;
    const reversal = { ...stored('trr', { amount, currency: transfer.currency }, metadata), transfer: transfer.id };
    this.reversals.push(reversal);
    this.move('transfer_reversal', reversal, undefined, amount, 0);
    return reversal;
  }

  private attempt(intent: Intent, status: string) {
    const charge: Charge = {
      ...stored('ch', intent, { ...intent.metadata }),
      status,
      payment_intent: intent.id,
      captured: status !== 'failed',
      amount_captured: 0,
      amount_refunded: 0,
      failure_code: null,
      outcome: { reason: null },
      transfer_data: intent.transfer_data,
    };
    this.charges.push(charge);
    intent.latest_charge = charge.id;
    return charge;
  }

  private decline(intent: Intent, error: Intent['last_payment_error']) {
    const cleared = { payment_method: null, next_action: null };
    Object.assign(intent, { status: 'requires_payment_method', last_payment_error: error, ...cleared });
    this.emit('payment_intent.payment_failed', intent);
  }

  private move(category: string, source: Stored, charge: Charge | undefined, amount: number, fee: number) {
    const fields = { fee, net: amount - fee, reporting_category: category, source: source.id, charge };
    const movement = { ...stored('txn', { amount, currency: source.currency }, source.metadata), ...fields };
    this.movements.push(movement);
    return movement;
  }
}
