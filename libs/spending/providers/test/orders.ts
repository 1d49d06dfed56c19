import { randomBytes } from 'node:crypto';
import type { ChargeOrder, Provider, RefundOrder, Route } from '../src/provider.js';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const newId = (prefix: string) => `${prefix}_0123abcd_${randomBytes(12).toString('hex')}`;

export function chargeOrder(route: Route, currency: string, changes: Partial<ChargeOrder> = {}): ChargeOrder {
  const who = { userKey: '0123abcd', merchantId: 'bookshop' };
  return { paymentId: newId('pay'), ...who, route, amountMinor: 1990, currency, authorizedAt: Date.now(), ...changes };
}

export function refundOrder(charge: ChargeOrder, amountMinor: number): RefundOrder {
  return { refundId: newId('ref'), amountMinor, requestedAt: Date.now(), charge };
}

/** Uses a provider as the executor does: the first reference to be committed wins. */
export class Executor {
  private readonly committed = new Map<string, string>();

  constructor(private readonly provider: Provider) {}

  /** The order as the log has it now. */
  logged(order: ChargeOrder): ChargeOrder {
    return { ...order, providerRef: this.committed.get(order.paymentId) };
  }

  async charge(order: ChargeOrder) {
    let outcome = await this.provider.charge(this.logged(order));
    if (outcome.status === 'prepared') {
      this.commit(order, outcome.providerRef);
      outcome = await this.provider.charge(this.logged(order));
    }
    if (outcome.status === 'succeeded') this.commit(order, outcome.providerRef);
    return outcome;
  }

  cancel(order: ChargeOrder) {
    return this.provider.cancel(this.logged(order));
  }

  /** Charges, and returns the order with its reference. */
  async paid(order: ChargeOrder) {
    const outcome = await this.charge(order);
    if (outcome.status !== 'succeeded') throw new Error(`The charge ended as ${JSON.stringify(outcome)}`);
    return { ...order, providerRef: outcome.providerRef };
  }

  private commit({ paymentId }: ChargeOrder, providerRef: string) {
    if (!this.committed.has(paymentId)) this.committed.set(paymentId, providerRef);
  }
}
