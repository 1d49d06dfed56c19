import { LRUCache } from 'lru-cache';
import { Refusal } from '#core/refusal';
import { type Clock, pause } from '#core/time';
import type { ProviderDescriptor } from '../descriptor.js';
import type { Eligibility, References } from '../eligibility.js';
import type { Cancelled, ChargeOrder, ProviderOutcome, Provider, RefundOrder, Route } from '../provider.js';
import type { ChargeRow, ChargeStatus, SandboxBooks } from './sandbox-books.js';
import { SandboxRecords } from './sandbox-records.js';

/** Like test cards: the payment method that a user is given chooses how the sandbox treats their payments. */
const SANDBOX_METHODS = [
  'succeed',
  'decline',
  'delay',
  'timeout_before_charge',
  'timeout_after_charge',
  'decline_refunds',
  'charge_never_answers',
  'authenticate',
] as const;

/** It writes its statements in Stripe's layout. */
export const SANDBOX: ProviderDescriptor = { name: 'sandbox', statementFormats: ['stripe'] };
export const SANDBOX_ROUTE: Route = { provider: SANDBOX.name, account: 'sandbox', method: 'succeed' };

const DELAY_MS = 2_000;
const MAX_REMEMBERED_TIMEOUTS = 10_000;

/** A provider whose money is not real. */
export class SandboxProvider extends SandboxRecords implements Provider, Eligibility {
  readonly name = SANDBOX_ROUTE.provider;
  readonly account = SANDBOX_ROUTE.account;
  readonly sandbox = true;
  private readonly timedOut = new LRUCache<string, true>({ max: MAX_REMEMBERED_TIMEOUTS });

  constructor(
    private readonly books: SandboxBooks,
    private readonly clock: Clock,
    /** The service's own address, where the page that stands in for 3-D Secure is. */
    private readonly site: { readonly base: string },
  ) {
    super(books.db);
  }

  checkReferences({ method, customer }: References): Refusal | undefined {
    if (customer === undefined && SANDBOX_METHODS.some((known) => known === method)) return undefined;
    return new Refusal(
      'invalid',
      'invalid_reference',
      `The sandbox takes no customer, and one of these methods: ${SANDBOX_METHODS.join(', ')}.`,
    );
  }

  checkAmount(): undefined {
    return undefined;
  }

  charge(order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
    const { paymentId, route } = order;
    if (route.method === 'authenticate') return this.authenticate(order);
    if (route.method === 'charge_never_answers')
      return this.recordCharge(order, 'succeeded').then(() => ({ status: 'unknown', code: 'timeout' }));
    return this.overNetwork(paymentId, route, () =>
      this.recordCharge(order, route.method === 'decline' ? 'declined' : 'succeeded'),
    );
  }

  cancel(order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
    return this.recordCharge(order, 'cancelled');
  }

  refund(order: RefundOrder): Promise<ProviderOutcome> {
    const { refundId, charge } = order;
    return this.overNetwork(refundId, charge.route, async () => {
      const status = await this.books.recordRefund(order, charge.route.method !== 'decline_refunds', this.clock.now());
      return status === 'succeeded' ? { status, providerRef: refundId } : { status: 'failed', code: 'refund_declined' };
    });
  }

  async cancelRefund(order: RefundOrder): Promise<ProviderOutcome | Cancelled> {
    const status = await this.books.recordRefund(order, false, this.clock.now());
    return status === 'succeeded' ? { status, providerRef: order.refundId } : { status: 'cancelled' };
  }

  private async authenticate(order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
    const ended = await this.lookUp(order);
    if (ended) return ended.outcome;
    const token = await this.books.challenge(this.rowOf(order, 'succeeded'));
    const actionUrl = `${this.site.base}/v1/sandbox/challenges/${token}`;
    return { status: 'unknown', code: 'authentication_required', actionUrl };
  }

  private rowOf(order: ChargeOrder, status: ChargeStatus): ChargeRow {
    return {
      payment_id: order.paymentId,
      user_key: order.userKey,
      merchant_id: order.merchantId,
      agent_id: order.agentId ?? null,
      reference: order.reference ?? null,
      quote_id: order.quoteId ?? null,
      amount_minor: order.amountMinor,
      currency: order.currency,
      status,
      at: this.clock.now(),
    };
  }

  private async recordCharge(order: ChargeOrder, wanted: ChargeStatus): Promise<ProviderOutcome | Cancelled> {
    const status = await this.books.recordCharge(this.rowOf(order, wanted));
    if (status === 'succeeded') return { status, providerRef: order.paymentId };
    return status === 'cancelled' ? { status } : { status: 'failed', code: 'card_declined' };
  }

  /** A timeout strikes a process's first call for each id, so that recovery then gets through. */
  private async overNetwork<Result>(
    id: string,
    { method }: Route,
    call: () => Promise<Result>,
  ): Promise<Result | ProviderOutcome> {
    if (method === 'delay') await pause(DELAY_MS);
    if (!method.startsWith('timeout_') || this.timedOut.has(id)) return call();
    this.timedOut.set(id, true);
    if (method === 'timeout_after_charge') await call();
    return { status: 'unknown', code: 'timeout' };
  }
}
