import { randomUUID } from 'node:crypto';
import type { PaymentView, RefundView } from '#spending/payments';
import { pause } from '#core/time';
import type { Payer } from '../support/payer.js';
import { eventually, type Reply, type Service } from '../support/service.js';
import { via } from './cluster.js';

const BETWEEN_REQUESTS_MS = 120;
const MAX_ORDERS_PER_PAYER = 1_500;
const PROGRESS = 12;

export interface Order {
  readonly payer: Payer;
  readonly key: string;
  readonly body: object;
  /** What the client was told. Absent if it gave up without an answer. */
  told?: PaymentView;
}

/** One client for each payer, sending to the instances in turn. */
export class Load {
  readonly orders: Order[] = [];
  readonly refunds: RefundView[] = [];
  /** Replies that no outage excuses. */
  readonly faults: string[] = [];
  unanswered = 0;
  private readonly answered = new Map<Service, number>();
  private isStopping = false;
  private readonly clients: Promise<void>[];

  constructor(
    private readonly instances: Service[],
    payers: Payer[],
  ) {
    this.clients = payers.map((payer) => this.shop(payer));
  }

  /** Resolves when each of the instances has answered some more requests. */
  async progress(instances = this.instances) {
    for (const instance of instances) this.answered.set(instance, 0);
    await eventually(() => expect(instances.filter((one) => this.answered.get(one)! < PROGRESS).length).toBe(0));
  }

  async stop() {
    this.isStopping = true;
    await Promise.all(this.clients);
  }

  private async shop(payer: Payer) {
    for (let turn = 0; turn < MAX_ORDERS_PER_PAYER && !this.isStopping; turn++) {
      const order: Order = { payer, key: randomUUID(), body: payer.body(100 + (turn % 400)) };
      this.orders.push(order);
      // Every third order is never sent again, so whatever it left open is the worker's to finish.
      order.told = await this.insist(turn, turn % 3 !== 0, (instance) =>
        via(instance, payer).send(order.body, { key: order.key }),
      );
      const paid = order.told;
      if (paid?.status !== 'executed' || turn % 5 !== 0) continue;
      const key = randomUUID();
      const refund = await this.insist(turn + 1, true, (instance) => via(instance, payer).refund(paid, 40, { key }));
      if (refund) this.refunds.push(refund);
    }
  }

  private async insist<Body>(turn: number, retries: boolean, send: (instance: Service) => Promise<Reply<Body>>) {
    for (let next = turn; ; next++) {
      await pause(BETWEEN_REQUESTS_MS);
      const instance = this.instances[next % this.instances.length]!;
      const reply = await send(instance).catch(() => undefined);
      if (reply && reply.status < 300) {
        this.answered.set(instance, (this.answered.get(instance) ?? 0) + 1);
        return reply.body;
      }
      this.unanswered++;
      if (reply && reply.status !== 503) this.faults.push(JSON.stringify(reply.body));
      if (!retries || this.isStopping) return undefined;
    }
  }
}
