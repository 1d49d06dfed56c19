import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { PaymentView } from '#spending/payments';
import { pause } from '#core/time';
import { Payer } from '../../test/support/payer.js';
import { type Service, times } from '../../test/support/service.js';
import { LOOPBACK_ALLOWED } from '../../test/webhooks/hooks.js';
import { type CommandOptions, type Ran, runCommand } from '../support/command.js';
import { startCountersign } from '../support/contenders.js';
import { millisecondsOf, type Spent } from '../support/figures.js';
import { CONNECTIONS } from '../support/load.js';

const PAYMENTS_PER_USER = 50;
/** One payment in this many is the busiest user's. */
const BUSIEST_EVERY = 3;
const PROBE_EVERY_MS = 10;

export interface Timing extends Spent {
  readonly heldUpMs?: number;
  readonly peakMB?: number;
}

export interface Sale extends Pick<PaymentView, 'id' | 'amountMinor'> {
  readonly at: number;
}

/** A running service with a history of real payments, and the two ways to call it. */
export class Deployment {
  readonly sales: Sale[] = [];

  private constructor(
    readonly scale: number,
    readonly service: Service,
    readonly busiest: Payer,
    readonly caughtUp: () => Promise<unknown>,
  ) {}

  static async open(scale: number, payments: number): Promise<Deployment> {
    const users = Math.ceil(payments / PAYMENTS_PER_USER);
    const started = await startCountersign('embedded', LOOPBACK_ALLOWED, users);
    const { service, userIds } = started;
    const deployment = new Deployment(scale, service, await Payer.regular(service), () => started.caughtUp());
    const inTurn = pLimit(CONNECTIONS);
    const pay = async (index: number): Promise<void> => {
      const payer = index % BUSIEST_EVERY === 0 ? {} : { userId: userIds[index % users] };
      const { id, amountMinor, status } = await deployment.busiest.pay(1 + ((index * 7_919) % 1_000), payer);
      if (status !== 'executed') throw new Error(`A payment is ${status}`);
      deployment.sales.push({ id, amountMinor, at: Date.now() });
    };
    await times(payments, (index) => inTurn(pay, index));
    await deployment.caughtUp();
    return deployment;
  }

  /** Beside the data folder, and removed with it. */
  path(name: string): string {
    return join(this.service.data, '..', name);
  }

  command(args: readonly string[], options?: CommandOptions): Ran {
    return runCommand([...args, '--data', this.service.data], options);
  }

  /** The mean of calls that are made one after another. */
  async each(count: number, call: (index: number) => Promise<unknown>): Promise<Timing> {
    const cpuBefore = this.cpuMicroseconds();
    const ms = await millisecondsOf(async () => {
      for (let index = 0; index < count; index++) await call(index);
    });
    return { ms: ms / count, cpuMicroseconds: (this.cpuMicroseconds() - cpuBefore) / count };
  }

  /** Long work, while another client keeps asking for nothing much. */
  async watching(work: () => Promise<unknown>): Promise<Timing> {
    const done = new AbortController();
    const probe = async (): Promise<number> => {
      let longest = 0;
      while (!done.signal.aborted) {
        longest = Math.max(longest, await millisecondsOf(() => this.service.call(undefined, 'GET /healthz')));
        await pause(PROBE_EVERY_MS);
      }
      return longest;
    };
    const [timing, heldUpMs] = await Promise.all([this.each(1, work).finally(() => done.abort()), probe()]);
    return { ...timing, heldUpMs };
  }

  /** Sends bytes as they are, and reads the reply without keeping it, so that this process stays free to watch. */
  async transfer(key: string, route: string, body?: Buffer<ArrayBuffer>): Promise<void> {
    const [method, path = ''] = route.split(' ');
    const reply = await fetch(this.service.url + path, { method, body, headers: { authorization: `Bearer ${key}` } });
    if (!reply.ok) throw new Error(`${route} answered ${await reply.text()}`);
    await reply.body?.pipeTo(new WritableStream());
  }

  close(): Promise<void> {
    return this.service.destroy();
  }

  /** Of the service's living threads. Only Linux tells. */
  private cpuMicroseconds(): number {
    const threads = `/proc/${this.service.process?.pid ?? 0}/task`;
    const nanosecondsOf = (thread: string): number =>
      parseInt(readFileSync(join(threads, thread, 'schedstat'), 'utf8'));
    return readdirSync(threads).reduce((sum, thread) => sum + nanosecondsOf(thread), 0) / 1_000;
  }
}
