import { lookup } from 'node:dns/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock, SECOND_MS } from '#core/time';
import type { Attempt } from '../domain/attempts.js';
import { Destinations } from './destinations.js';

/** The time limit of the whole exchange, however slowly the bytes come. */
export const ANSWER_WITHIN_MS = 10_000;
/** Idle connections are dropped before the five seconds after which many servers close them. */
const IDLE_MS = 4_000;
/** The answer's body is read only so that the connection can be used again. */
const MAX_ANSWER_BYTES = 64 * 1024;
const NOT_ALLOWED = 'ADDRESS_NOT_ALLOWED';

export interface SigningTarget {
  readonly url: string;
  readonly secrets: readonly string[];
}

/** The body of a webhook, as Standard Webhooks recommends it. */
export interface Message {
  readonly type: string;
  readonly timestamp: string;
  readonly data: { readonly id: string };
}

/** Signs one message and posts it, once. It follows no redirect and uses no proxy. */
@Injectable()
export class WebhookSender implements OnModuleDestroy {
  private readonly plain = new http.Agent({ keepAlive: true, timeout: IDLE_MS });
  private readonly secure = new https.Agent({ keepAlive: true, timeout: IDLE_MS });
  private readonly resolving = new Map<string, Promise<{ address: string; family: number }[]>>();

  constructor(
    private readonly destinations: Destinations,
    private readonly clock: Clock,
  ) {}

  async send({ url, secrets }: SigningTarget, message: Message): Promise<Attempt> {
    const target = new URL(url);
    // An IP address in the URL gets no look-up, and the allowed networks may have changed since it was checked.
    if (this.destinations.refusalOf(target)) return { outcome: 'address_not_allowed' };
    const { Webhook } = await import('standardwebhooks');
    const [id, body, now] = [message.data.id, JSON.stringify(message), new Date(this.clock.now())];
    return this.post(target, body, {
      'content-type': 'application/json',
      'user-agent': 'Countersign',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / SECOND_MS)),
      'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
    });
  }

  onModuleDestroy(): void {
    this.plain.destroy();
    this.secure.destroy();
  }

  private post(url: URL, body: string, headers: Record<string, string>): Promise<Attempt> {
    const [{ request }, agent] = url.protocol === 'https:' ? [https, this.secure] : [http, this.plain];
    return new Promise((resolve) => {
      const sending = request(url, { method: 'POST', headers, agent, lookup: this.allowedAddresses(url.protocol) });
      const timer = setTimeout(() => {
        resolve({ outcome: 'timed_out' });
        sending.destroy();
      }, ANSWER_WITHIN_MS);
      sending.on('response', (answer) => {
        resolve(attemptOf(answer, this.clock.now()));
        let bytes = 0;
        answer.on('data', ({ length }: Buffer) => (bytes += length) > MAX_ANSWER_BYTES && sending.destroy());
      });
      sending.on('error', ({ code }: NodeJS.ErrnoException) =>
        resolve(
          code === NOT_ALLOWED ? { outcome: 'address_not_allowed' } : { outcome: 'unreachable', errorCode: code },
        ),
      );
      sending.on('close', () => {
        clearTimeout(timer);
        resolve({ outcome: 'unreachable' });
      });
      sending.end(body);
    });
  }

  /** The socket connects to what this returns and to nothing else, so a name cannot change after it is checked. */
  private allowedAddresses(protocol: string): LookupFunction {
    return (hostname, { all }, done) => {
      this.resolve(hostname).then(
        (found) => {
          const allowed = found.filter(({ address }) => this.destinations.allows(protocol, address));
          const [first] = allowed;
          if (!first) done(Object.assign(new Error('No address is allowed'), { code: NOT_ALLOWED }), []);
          else if (all) done(null, allowed);
          else done(null, first.address, first.family);
        },
        (error: unknown) => done(error as NodeJS.ErrnoException, []),
      );
    };
  }

  /** Requests for one name share a look-up, so that a dead name cannot occupy all the threads that do look-ups. */
  private resolve(hostname: string): Promise<{ address: string; family: number }[]> {
    const resolving =
      this.resolving.get(hostname) ?? lookup(hostname, { all: true }).finally(() => this.resolving.delete(hostname));
    this.resolving.set(hostname, resolving);
    return resolving;
  }
}

function attemptOf({ statusCode = 0, headers }: IncomingMessage, now: number): Attempt {
  const responseStatus = statusCode;
  if (statusCode >= 200 && statusCode < 300) return { outcome: 'delivered', responseStatus };
  if (statusCode >= 300 && statusCode < 400) return { outcome: 'redirected', responseStatus };
  const asked = headers['retry-after'] ?? '';
  const retryAfterMs = /^\d+$/.test(asked) ? Number(asked) * SECOND_MS : Date.parse(asked) - now;
  return { outcome: 'refused', responseStatus, retryAfterMs: retryAfterMs > 0 ? retryAfterMs : undefined };
}
