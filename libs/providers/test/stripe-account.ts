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
}

export interface Movement extends Stored {
  fee: number;
  net: number;
  reporting_category: string;
  source: string;
  charge: Charge;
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
export const DISPUTE_FEE = 1500;

function stored(prefix: string, { amount, currency }: Pick<Stored, 'amount' | 'currency'>, metadata: Metadata = {}) {
  const id = `${prefix}_${randomBytes(12).toString('hex')}`;
  return { id, created: Math.floor(Date.now() / 1000), amount, currency, metadata };
}

/**
 * One Stripe account's objects and rules. As with test cards, the payment method chooses what happens:
 * `pm_declined`, `pm_stolen`, `pm_insufficient`, `pm_authenticate`, `pm_processing`, `pm_slow_refunds`, `pm_missing`.
 * Any other succeeds.
 */
export class StripeAccount {
  readonly intents: Intent[] = [];
  readonly charges: Charge[] = [];
  readonly refunds: Refund[] = [];
  readonly disputes: Dispute[] = [];
  readonly movements: Movement[] = [];
  /** Payment methods that their owner has since removed. */
  readonly detached = new Set<string>();

  constructor(private readonly emit: (type: string, object: Stored) => void) {}

  get<T extends Stored>(objects: T[], id: string | null | undefined) {
    const found = objects.find((object) => object.id === id);
    if (!found) throw new StripeFailure(404, 'resource_missing');
    return found;
  }

  create(fields: Pick<Intent, 'amount' | 'currency' | 'metadata' | 'customer' | 'payment_method' | 'transfer_data'>) {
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
    this.emit('charge.succeeded', charge);
    this.emit('payment_intent.succeeded', intent);
    return intent;
  }

  cancel(intent: Intent, reason: string | null) {
    if (!intent.status.startsWith('requires_')) throw new StripeFailure(400, 'payment_intent_unexpected_state');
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
    if (this.disputes.some((dispute) => dispute.charge === charge.id && dispute.status !== 'won')) {
      throw new StripeFailure(400, 'charge_disputed');
    }
    if (charge.amount_refunded === charge.amount) throw new StripeFailure(400, 'charge_already_refunded');
    if (charge.amount_refunded + amount > charge.amount) throw new StripeFailure(400, 'amount_too_large');
    const refund: Refund = {
      ...stored('re', { amount, currency: charge.currency }, metadata),
      status: intent.payment_method === 'pm_slow_refunds' ? 'pending' : 'succeeded',
      payment_intent: intent.id,
      charge: charge.id,
      transfer_reversal: reverseTransfer ? stored('trr', charge).id : null,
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

  /** The user's bank sends a refund back. */
  failRefund(id: string) {
    const refund = this.get(this.refunds, id);
    const charge = this.get(this.charges, refund.charge);
    Object.assign(refund, { status: 'failed', failure_reason: 'expired_or_canceled_card' });
    charge.amount_refunded -= refund.amount;
    this.move('refund_failure', refund, charge, refund.amount, 0);
    this.emit('refund.failed', refund);
  }

  /** An inquiry moves no money. */
  openDispute(intentId: string, options: { amount?: number; inquiry?: boolean } = {}) {
    const charge = this.get(this.charges, this.get(this.intents, intentId).latest_charge);
    const dispute: Dispute = {
      ...stored('du', { amount: options.amount ?? charge.amount, currency: charge.currency }),
      status: options.inquiry ? 'warning_needs_response' : 'needs_response',
      payment_intent: intentId,
      charge: charge.id,
      balance_transactions: [],
    };
    this.disputes.push(dispute);
    this.emit('charge.dispute.created', dispute);
    if (options.inquiry) return dispute.id;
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
        const ids = [charge.metadata.paymentId, metadata.refundId];
        const about = [source, charge.id, charge.payment_intent, sums[0], currency];
        return [id, at, at, currency, ...sums, reporting_category, ...about, ...ids].join(',');
      });
    return [`${header},${references},payment_metadata[paymentId],refund_metadata[refundId]`, ...rows, ''].join('\n');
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

  private move(category: string, source: Stored, charge: Charge, amount: number, fee: number) {
    const fields = { fee, net: amount - fee, reporting_category: category, source: source.id, charge };
    const movement = { ...stored('txn', { amount, currency: charge.currency }, source.metadata), ...fields };
    this.movements.push(movement);
    return movement;
  }
}
