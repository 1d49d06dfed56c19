import { dirname, join } from 'node:path';
import type { MandateView } from '#spending/payments';
import { Payer, PIN } from '../support/payer.js';
import { eventually, type Service } from '../support/service.js';

/** A path that is removed along with the service's data. */
export const beside = (service: Service, name: string) => join(dirname(service.data), name);

/** Runs a command that has to succeed, and returns its output. */
export async function run(service: Service, ...args: string[]) {
  const { code, stdout, stderr } = await service.cli(...args);
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

export const refused = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

/** The same user with a new session, perhaps at another service. */
export async function signIn(service: Service, { userId }: Payer) {
  const { token } = await service.call<{ token: string }>(service.keys.app, `POST /v1/users/${userId}/sessions`);
  return new Payer(service, userId, token);
}

/** Waits until the instance has heard of the `resume`, since a session opened before that can only stop things. */
export async function signInAfterResume(service: Service, payer: Payer) {
  await eventually(() => service.call(service.keys.app, 'GET /v1/merchants'));
  return signIn(service, payer);
}

/** The payer must have a PIN. */
export async function grantMandate(payer: Payer) {
  const { service, userId } = payer;
  const { id } = await service.call<MandateView>(service.keys.orchestrator, 'POST /v1/mandates', {
    userId,
    agentId: 'assistant',
    merchantIds: ['video'],
    currency: 'CNY',
    maxPerPaymentMinor: 5_000,
    budgetMinor: 50_000,
    period: 'month',
    maxCount: 10,
    expiresAt: new Date(Date.now() + 86_400_000).toISOString(),
  });
  await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
  return id;
}

/** Values by the series' name and labels, as Prometheus would read them. */
export async function scrape(service: Service, token = service.keys.admin) {
  const lines = (await service.call<string>(token, 'GET /metrics')).split('\n');
  const samples = lines.map((line) => /^(\w.*) (\S+)$/.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(samples.map(([, series, value]) => [series!, Number(value)]));
}
