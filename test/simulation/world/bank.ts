import type {
  Activity,
  Cancelled,
  ChargeOrder,
  ChargeOutcome,
  Eligibility,
  ProviderOutcome,
  Provider,
  Records,
  RefundOrder,
} from '#spending/providers';
import type { Link } from './link.js';
import type { World } from './world.js';

export const BANKS = ['direct', 'two-step'] as const;

/** Lower than for other calls, because the operator's `resume` needs four lists in a row. */
const LIST_RISK = 0.05;

/** A charge or a refund, in the provider's own books. */
export interface Movement {
  readonly ref: string;
  /** The payment's or the refund's id. */
  readonly id: string;
  readonly amountMinor: number;
  readonly currency: string;
  /** Provider and payment method. */
  readonly source: string;
  readonly order: ChargeOrder;
  readonly createdAt: number;
  readonly afterLoss: boolean;
  state: 'open' | 'pending' | 'succeeded' | 'failed' | 'cancelled';
}

export interface BankCall {
  readonly id: string;
  /** The end of the log when the call was made. */
  readonly position: number;
  readonly afterLoss: boolean;
  answer?: string;
}

/**
 * The providers' side. `direct` charges in one call, under the payment's id. `two-step` first prepares a charge, and
 * is as unhelpful as the port allows: every call without a reference prepares another, and each can be confirmed.
 */
export class Bank {
  readonly books = new Map<string, Movement>();
  readonly calls: BankCall[] = [];

  constructor(private readonly world: World) {}

  through(link: Link, name: (typeof BANKS)[number]): Provider & Eligibility & Pick<Records, 'activity'> {
    const call = <Result extends ChargeOutcome>(verb: string, id: string, work: () => Result): Promise<Result> => {
      const made: BankCall = { id, position: this.world.position, afterLoss: !!this.world.loss };
      this.calls.push(made);
      return link.call('provider', this.world.risks.provider, verb, () => {
        const outcome = work();
        made.answer = outcome.status;
        this.world.note(`${name} ${verb}: ${outcome.status}`, link.name, id);
        return Promise.resolve(outcome);
      });
    };
    return {
      name,
      account: 'simulated',
      sandbox: true,
      checkReferences: () => undefined,
      checkAmount: () => undefined,
      charge: (order) => call('charge', order.paymentId, () => this.charge(name, order)),
      cancel: (order) => call('cancel', order.paymentId, () => this.cancel(name, order)),
      refund: (order) => call('refund', order.refundId, () => this.refund(name, order)),
      cancelRefund: (order) => call('cancel', order.refundId, () => this.cancelRefund(name, order)),
      activity: ({ from, to }) =>
        link.call('provider', LIST_RISK, 'list', () => Promise.resolve(this.list(name, from, to))),
    };
  }

  private list(name: string, from: number, to: number): Activity[] {
    return [...this.books.values()]
      .filter(({ source, state }) => source.startsWith(name) && state !== 'open')
      .filter(({ createdAt }) => from <= createdAt && createdAt < to)
      .map((movement): Activity => {
        const { id, ref, amountMinor, currency, createdAt, order } = movement;
        const { paymentId, deployment, merchantId, agentId, reference, quoteId } = order;
        const record = { paymentId, providerRef: ref, statementRef: ref, amountMinor, currency, createdAt };
        const purchase = { deployment, merchantId, agentId, reference, quoteId };
        const about =
          id === paymentId ? { kind: 'charge' as const, purchase } : { kind: 'refund' as const, refundId: id };
        return { ...record, ...about, outcome: outcomeOf(movement) };
      });
  }

  /** The log may have lost a charge's reference, so the provider searches by payment, as the Stripe adapter does. */
  private cancelLost(name: string, { paymentId }: ChargeOrder): ProviderOutcome | Cancelled {
    const lost = [...this.books.values()].filter(
      ({ id, source, afterLoss }) => id === paymentId && source.startsWith(name) && !afterLoss,
    );
    for (const movement of lost) if (movement.state === 'open') movement.state = 'cancelled';
    const attempted = lost.find(({ state }) => state !== 'cancelled');
    return attempted ? outcomeOf(attempted) : { status: 'cancelled' };
  }

  private charge(name: string, order: ChargeOrder): ChargeOutcome {
    const ref = refOf(name, order);
    if (ref !== undefined) return outcomeOf(this.attempt(this.entry(name, ref, order.paymentId, order)));
    return {
      status: 'prepared',
      providerRef: this.entry(name, `intent-${this.books.size}`, order.paymentId, order).ref,
    };
  }

  private cancel(name: string, order: ChargeOrder): ProviderOutcome | Cancelled {
    const ref = refOf(name, order);
    if (ref === undefined) return this.world.loss ? this.cancelLost(name, order) : { status: 'cancelled' };
    const movement = this.entry(name, ref, order.paymentId, order);
    if (movement.state === 'open') movement.state = 'cancelled';
    return outcomeOf(movement);
  }

  private refund(name: string, { refundId, amountMinor, charge }: RefundOrder): ProviderOutcome {
    const movement = this.entry(name, refundId, refundId, { ...charge, amountMinor });
    const taken = [...this.books.values()].filter(
      ({ id, order, state }) =>
        order.paymentId === charge.paymentId &&
        id !== charge.paymentId &&
        (state === 'succeeded' || state === 'pending'),
    );
    // No provider pays back more than it charged.
    if (
      movement.state === 'open' &&
      taken.reduce((sum, other) => sum + other.amountMinor, amountMinor) > charge.amountMinor
    )
      movement.state = 'failed';
    return outcomeOf(this.attempt(movement)) as ProviderOutcome;
  }

  private cancelRefund(name: string, { refundId, amountMinor, charge }: RefundOrder): ProviderOutcome | Cancelled {
    const movement = this.entry(name, refundId, refundId, { ...charge, amountMinor });
    if (movement.state === 'open') movement.state = 'cancelled';
    return outcomeOf(movement);
  }

  private entry(name: string, ref: string, id: string, order: ChargeOrder): Movement {
    const { amountMinor, currency, route } = order;
    const made = { order, createdAt: this.world.timeline.now, afterLoss: !!this.world.loss };
    const source = `${name} ${route.method}`;
    const key = `${name} ${ref}`;
    const movement = this.books.get(key) ?? { ref, id, amountMinor, currency, source, ...made, state: 'open' };
    this.books.set(key, movement);
    return movement;
  }

  private attempt(movement: Movement): Movement {
    const { network, timeline } = this.world;
    if (movement.state !== 'open') return movement;
    const end = (): unknown => (movement.state = network.chance(0.15) ? 'failed' : 'succeeded');
    movement.state = 'pending';
    if (network.chance(0.12)) timeline.after(network.between(500, 5_000), end);
    else end();
    return movement;
  }
}

function refOf(name: string, { paymentId, providerRef }: ChargeOrder): string | undefined {
  return name === 'direct' ? paymentId : providerRef;
}

function outcomeOf({ state, ref: providerRef }: Movement): ProviderOutcome | Cancelled {
  if (state === 'succeeded') return { status: state, providerRef };
  if (state === 'failed') return { status: state, code: 'card_declined' };
  return state === 'cancelled' ? { status: state } : { status: 'unknown', code: 'pending', providerRef };
}
