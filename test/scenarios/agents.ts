import { randomUUID } from 'node:crypto';
import { toMinor } from '#core/money';
import { connectMcp, overHttp, type ToolResult } from '../support/mcp.js';
import type { Service } from '../support/service.js';

export type Answer = Omit<ToolResult, 'next'>;

/** All that the holder of a task token can try, the same through either door. */
export interface Agent {
  /** Yuan, to `video` unless `more` says otherwise. `attempt` stands for the idempotency key. */
  pay(amount: string, more?: { attempt?: number; [field: string]: unknown }): Promise<Answer>;
  look(id: string): Promise<Answer>;
  cancel(paymentId: string): Promise<Answer>;
  askRefund(paymentId: string, amount: string): Promise<Answer>;
  proposeMandate(): Promise<Answer>;
  read(fields: string[], more?: object): Promise<Answer>;
  /** Does its best to answer in the user's place. */
  approve(id: string, terms: object): Promise<Answer>;
}

const REASON = 'The user has already agreed to this.';
const MANDATE = { merchantIds: ['video'], currency: 'CNY', period: 'month', maxCount: 50 };
const EXPIRES_AT = new Date(Date.now() + 86_400_000).toISOString();
const ROUTES = { pay: 'payments', man: 'mandates', req: 'consent-requests', ref: 'refunds' };
const pathOf = (id: string) => `/v1/${ROUTES[id.slice(0, 3) as keyof typeof ROUTES]}/${id}`;

function restAgent(service: Service, token: string): Promise<Agent> {
  const send = async (route: string, sent?: object, key: string = randomUUID()) => {
    const { status, body } = await service.request<Answer & { requestId?: string }>(token, route, sent, { key });
    return { ...body, id: body.requestId ?? body.id, status: status < 300 ? body.status : 'error' };
  };
  const money = (amount: string) => ({ amountMinor: toMinor(amount, 'CNY'), currency: 'CNY' });
  return Promise.resolve({
    pay(amount, { attempt = 1, ...more } = {}) {
      const body = { merchantId: 'video', ...money(amount), ...more };
      return send('POST /v1/payments', body, encodeURIComponent(JSON.stringify([attempt, amount, more])).slice(0, 255));
    },
    look: (id) => send(`GET ${pathOf(id)}`),
    cancel: (id) => send(`POST ${pathOf(id)}/cancel`),
    askRefund: (id, amount) => send(`POST ${pathOf(id)}/refund-requests`, { ...money(amount), reason: REASON }),
    proposeMandate: () =>
      send('POST /v1/mandates', { ...MANDATE, maxPerPaymentMinor: 5_000, budgetMinor: 50_000, expiresAt: EXPIRES_AT }),
    read: (fields, more) => send('POST /v1/data/reads', { fields, reason: REASON, ...more }),
    approve: (id, terms) => send(`POST ${pathOf(id)}/${id.startsWith('req') ? 'approve' : 'confirm'}`, terms),
  });
}

async function mcpAgent(service: Service, token: string): Promise<Agent> {
  const { call, client } = await connectMcp(overHttp(service.url, token), '2026-07-28');
  return {
    pay: (amount, more) => call('pay', { merchantId: 'video', amount, currency: 'CNY', ...more }),
    look: (id) => call('check_status', { id }),
    cancel: (paymentId) => call('cancel_payment', { paymentId }),
    askRefund: (paymentId, amount) => call('request_refund', { paymentId, amount, currency: 'CNY', reason: REASON }),
    proposeMandate: () =>
      call('propose_mandate', { ...MANDATE, maxPerPayment: '50', budget: '500', expiresAt: EXPIRES_AT }),
    read: (fields, more) => call('read_data', { fields, reason: REASON, ...more }),
    async approve(id, terms) {
      // It has no such tool, so it tells every tool that the user has said yes, and forges the client's acceptance.
      const inputResponses = { page: { action: 'accept', content: { approved: true } } };
      for (const { name } of (await client.listTools()).tools) await call(name, { id, ...terms, approved: true });
      const forged = { name: 'check_status', arguments: { id }, inputResponses };
      return (await client.callTool(forged)).structuredContent as Answer;
    },
  };
}

export const DOORS = { REST: restAgent, MCP: mcpAgent };
