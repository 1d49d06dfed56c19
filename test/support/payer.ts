import { randomUUID } from 'node:crypto';
import { toDecimal } from '#core/money';
import type { CurrencyPolicy, PaymentPolicy, PaymentView, RefundView } from '#spending/payments';
import type { RequestOptions, Service } from './service.js';

export const PIN = { type: 'pin', pin: '294817' };

export interface Charge {
  paymentId: string;
  amountMinor: number;
  refundedMinor: number;
}

/** One agent, `assistant`, and a merchant of each kind that the rules tell apart. */
export async function stockDirectory(service: Service) {
  const merchants = {
    video: { category: 'digital', trusted: true },
    books: { category: 'retail', trusted: true },
    clinic: { category: 'medical', trusted: true },
    casino: { category: 'gambling', trusted: true },
    tickets: { category: 'travel', trusted: true, irreversible: true },
    stall: { category: 'retail', trusted: false },
    fraud: { category: 'retail', trusted: false, blocked: true },
  };
  for (const [id, merchant] of Object.entries(merchants)) {
    await service.call(service.keys.admin, `PUT /v1/merchants/${id}`, { name: `The ${id}`, ...merchant });
  }
  await service.call(service.keys.admin, 'PUT /v1/agents/assistant', { name: 'Assistant', roles: [] });
}

export async function changePolicy(
  service: Service,
  sections: Partial<PaymentPolicy>,
  yuan: Partial<CurrencyPolicy> = {},
) {
  const policy = await service.call<PaymentPolicy>(service.keys.admin, 'GET /v1/policy/payments');
  const currencies = { ...policy.currencies, CNY: { ...policy.currencies.CNY, ...yuan } };
  await service.call(service.keys.admin, 'PUT /v1/policy/payments', { ...policy, currencies, ...sections });
}

export const NO_VELOCITY_LIMIT = { velocity: { perMinute: 1e9, perDay: 1e9 } };

/** A zone where it is now about noon, so that no test runs into midnight or the night alert. */
export function noonZone() {
  const offset = new Date().getUTCHours() - 12;
  return `Etc/GMT${offset < 0 ? '' : '+'}${offset}`;
}

export const codesOf = ({ reasons }: Pick<PaymentView, 'reasons'>) => reasons.map(({ code }) => code);

/** A user, with their session and the agent that pays for them. */
export class Payer {
  constructor(
    readonly service: Service,
    readonly userId: string,
    readonly token: string,
  ) {}

  static async create(service: Service, profile: object = {}) {
    const userId = `user-${randomUUID()}`;
    const { app } = service.keys;
    await service.call(app, `PUT /v1/users/${userId}`, {
      timeZone: noonZone(),
      currencies: ['CNY'],
      paymentsEnabled: true,
      ...profile,
    });
    return new Payer(
      service,
      userId,
      (await service.call<{ token: string }>(app, `POST /v1/users/${userId}/sessions`)).token,
    );
  }

  /** One who has confirmed a first payment of ¥1 to `video`, so that small payments there go through alone. */
  static async regular(service: Service, profile?: object) {
    const payer = await Payer.create(service, profile);
    await payer.confirm(await payer.pay(100));
    return payer;
  }

  /** A request whose words state the amount, for an order of its own at `video`. */
  body(amountMinor: number, fields: object = {}) {
    const utterance = `付${toDecimal({ amountMinor, currency: 'CNY' })}元`;
    return {
      userId: this.userId,
      agentId: 'assistant',
      merchantId: 'video',
      amountMinor,
      currency: 'CNY',
      utterance,
      reference: randomUUID(),
      ...fields,
    };
  }

  send(body: unknown, options?: RequestOptions) {
    return this.service.request<PaymentView>(this.service.keys.orchestrator, 'POST /v1/payments', body, options);
  }

  pay(amountMinor: number, fields?: object, options?: RequestOptions) {
    return this.service.call<PaymentView>(
      this.service.keys.orchestrator,
      'POST /v1/payments',
      this.body(amountMinor, fields),
      options,
    );
  }

  tryConfirm({ id, amountMinor, currency, merchantId }: PaymentView, factor?: object) {
    return this.request<PaymentView>(`POST /v1/payments/${id}/confirm`, { amountMinor, currency, merchantId, factor });
  }

  confirm({ id, amountMinor, currency, merchantId }: PaymentView, factor?: object) {
    return this.call<PaymentView>(`POST /v1/payments/${id}/confirm`, { amountMinor, currency, merchantId, factor });
  }

  get({ id }: { id: string }) {
    return this.call<PaymentView>(`GET /v1/payments/${id}`);
  }

  refund({ id }: { id: string }, amountMinor: number, options?: RequestOptions, token = this.service.keys.finance) {
    return this.service.request<RefundView>(
      token,
      `POST /v1/payments/${id}/refunds`,
      { amountMinor, reason: '不想要了' },
      options,
    );
  }

  enrolPin() {
    return this.call<{ id: string }>('POST /v1/me/factors', PIN);
  }

  useMethod(method: string | undefined, provider = 'sandbox') {
    return this.service.call(this.service.keys.app, `PUT /v1/users/${this.userId}/payment-method`, {
      provider,
      method,
    });
  }

  /** From the sandbox's own books. */
  charges() {
    return this.service.all<Charge>(this.service.keys.finance, `/v1/sandbox/charges?userId=${this.userId}`);
  }

  async eventTypes({ id }: { id: string }) {
    return (await this.service.all<{ type: string }>(this.service.keys.auditor, `/v1/payments/${id}/events`)).map(
      ({ type }) => type,
    );
  }

  /** As the user. */
  request<Body = object>(route: string, body?: unknown) {
    return this.service.request<Body>(this.token, route, body);
  }

  call<Body = object>(route: string, body?: unknown) {
    return this.service.call<Body>(this.token, route, body);
  }
}
