import { randomUUID } from 'node:crypto';
import { styleText } from 'node:util';
import type { KeyRole } from '#context/identity';
import { formatMoney } from '#core/money';
import type { PaymentView } from '#spending/payments';
import { print } from '../deployment.js';

export const USER = 'demo-user';
export const AGENT = 'assistant';
export const PIN = { type: 'pin', pin: '294817' } as const;

type Style = Parameters<typeof styleText>[0];

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function yuan(amountMinor: number): string {
  return formatMoney({ amountMinor, currency: 'CNY' });
}

/** The demo says only what it has seen happen. */
export function ensure(holds: boolean, claim: string): asserts holds {
  if (!holds) throw new Error(`The demo expected that ${claim}`);
}

export interface Reply<Body> {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Body;
}

/** The demo's view of the running service: HTTP and nothing else. */
export class DemoClient {
  /** The user's session, once the host has opened one. */
  session = '';
  private scenarioCount = 0;

  constructor(
    readonly url: string,
    readonly keys: Record<KeyRole, string>,
  ) {}

  /** `route` is a method and a path. Refusals are returned, for scenarios that are about them. */
  async attempt<Body>(token: string, route: string, body?: object, key: string = randomUUID()): Promise<Reply<Body>> {
    const [method, path = ''] = route.split(' ');
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'idempotency-key': key };
    const content = body instanceof Blob ? body : body && JSON.stringify(body);
    const response = await fetch(this.url + path, { method, headers, body: content });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      body: (text === '' ? undefined : JSON.parse(text)) as Body,
    };
  }

  async call<Body>(token: string, route: string, body?: object, key?: string): Promise<Body> {
    const reply = await this.attempt<Body>(token, route, body, key);
    ensure(reply.status < 300, `${route} would succeed, but got ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  propose(fields: object, key?: string): Promise<PaymentView> {
    return this.call(
      this.keys.orchestrator,
      'POST /v1/payments',
      { userId: USER, agentId: AGENT, currency: 'CNY', ...fields },
      key,
    );
  }

  confirm({ id, amountMinor, currency, merchantId }: PaymentView, factor?: object): Promise<PaymentView> {
    return this.call(this.session, `POST /v1/payments/${id}/confirm`, { amountMinor, currency, merchantId, factor });
  }

  scenario(title: string): void {
    print('', styled('bold', `${++this.scenarioCount}. ${title}`));
  }

  say(speaker: string, text: string): void {
    print(`   ${styled('dim', speaker.padEnd(12))}${text}`);
  }

  /** Prints the ledger's answer, and stops the demo if it is not the one that the scenario is about. */
  show(
    { status, tier, reasons }: Pick<PaymentView, 'status' | 'tier' | 'reasons'>,
    expected: PaymentView['status'],
  ): void {
    ensure(status === expected, `a payment would be ${expected}, but it was ${status}: ${JSON.stringify(reasons)}`);
    const colour = status === 'executed' ? 'green' : status === 'rejected' ? 'red' : 'yellow';
    this.say('Countersign', `${styled(colour, status)}${status === 'rejected' ? '' : ` (${tier})`}`);
    if (status === 'executed' && tier !== 'auto') return;
    for (const { code, message } of reasons) this.say('', `· ${message} ${styled('dim', code)}`);
  }
}
