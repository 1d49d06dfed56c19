import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenLocally } from '../../../../test/support/ports.js';

export interface Call {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body: string | Buffer;
}

/** A signed webhook or notification, ready to post. */
export interface Delivery {
  body: Buffer;
  headers: Record<string, string>;
}

/** What really happened to one payment's money, in the provider's unit. */
export interface Booked {
  paymentId: string | undefined;
  amount: number;
  refunded: number;
}

export type Operation = 'create' | 'charge' | 'cancel' | 'refund' | 'transfer' | 'read';

/** Only `lose_reply` carries the request out. */
export type Fault = 'lose_request' | 'lose_reply' | 'rate_limit' | 'server_error';

export const json = (status: number, body: unknown): Reply => ({ status, body: JSON.stringify(body) });

/** A provider on loopback, behind a network that a test can break. */
export abstract class HttpDouble {
  url = '';
  readonly calls: (Call & { operation: Operation })[] = [];
  private readonly outbox: (() => Delivery)[] = [];
  private readonly faults = new Map<Operation, Fault>();
  private readonly holds = new Map<string, () => Promise<void>>();
  private readonly server = createServer((request, response) => void this.serve(request, response));

  /** Charges that moved money. */
  abstract books(): Booked[];
  /** A sale that the host made on the same account, without us. */
  abstract sellElsewhere(amount: number): string;
  abstract refundInDashboard(providerRef: string, amount: number): void;
  protected abstract operationOf(call: Call): Operation;
  protected abstract handle(call: Call): Reply | Promise<Reply>;
  protected abstract errorReply(fault: 'rate_limit' | 'server_error'): Reply;

  async start() {
    this.url = (await listenLocally(this.server)).url;
    return this;
  }

  async stop() {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  /** Lasts until `heal`, because both SDKs send a request again when its connection closes. */
  break(operation: Operation, fault: Fault) {
    this.faults.set(operation, fault);
  }

  heal() {
    this.faults.clear();
  }

  /** Stalls the next such request, or its reply, until `release`. */
  hold(operation: Operation, what: 'request' | 'reply' = 'request') {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const reached = new Promise<void>((resolve) => {
      this.holds.set(`${operation} ${what}`, () => {
        this.holds.delete(`${operation} ${what}`);
        resolve();
        return released;
      });
    });
    return { reached, release };
  }

  /** Everything announced since the last call, oldest first, signed now. */
  takeDeliveries() {
    return this.outbox.splice(0).map((sign) => sign());
  }

  /** Posts deliveries to a running service, and returns its replies. */
  async deliver(url: string, deliveries = this.takeDeliveries()) {
    const replies = [];
    for (const { body, headers } of deliveries) {
      const response = await fetch(url, { method: 'POST', body, headers });
      replies.push({ status: response.status, body: await response.text() });
    }
    return replies;
  }

  protected announce(sign: () => Delivery) {
    this.outbox.push(sign);
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const { method = '', url = '', headers } = request;
    const call = { method, url: new URL(url, this.url), headers, body: await text(request) };
    const operation = this.operationOf(call);
    this.calls.push({ ...call, operation });
    await this.holds.get(`${operation} request`)?.();
    const fault = this.faults.get(operation);
    if (fault === 'lose_request') return void response.destroy();
    const reply = fault === 'rate_limit' || fault === 'server_error' ? this.errorReply(fault) : await this.handle(call);
    await this.holds.get(`${operation} reply`)?.();
    if (fault === 'lose_reply') return void response.destroy();
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers }).end(reply.body);
  }
}
