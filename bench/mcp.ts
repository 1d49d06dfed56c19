// What an agent's automatic payment costs through MCP, beside the same payment through REST.
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import pLimit from 'p-limit';
import { createClient } from '#client';
import { connectMcp, overHttp, type Revision } from '../test/support/mcp.js';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, PIN, stockDirectory } from '../test/support/payer.js';
import { CLI, Service, times } from '../test/support/service.js';
import { openTask } from '../test/support/tasks.js';
import { median, millisecondsOf, rounded } from './support/figures.js';

const { values: options } = parseArgs({
  options: { payments: { type: 'string', default: '2000' }, rounds: { type: 'string', default: '3' } },
});
const [PAYMENTS, ROUNDS, AT_ONCE] = [Number(options.payments), Number(options.rounds), 32];

interface Door {
  pay(mandateId: string): Promise<{ status: string }>;
  close?(): Promise<void>;
}

function rest(baseUrl: string, token: string): Promise<Door> {
  const api = createClient({ baseUrl, token });
  const pay: Door['pay'] = (mandateId) => {
    const body = { merchantId: 'video', amountMinor: 990, currency: 'CNY', reference: randomUUID(), mandateId };
    return api.proposePayment({ body, idempotencyKey: body.reference });
  };
  return Promise.resolve({ pay });
}

function mcp(revision: Revision, way: 'http' | 'stdio'): typeof rest {
  return async (url, token) => {
    const program = { command: process.execPath, args: [CLI, 'mcp', '--url', url], env: { COUNTERSIGN_TOKEN: token } };
    const transport = way === 'http' ? overHttp(url, token) : new StdioClientTransport(program);
    const { client, call } = await connectMcp(transport, revision);
    return {
      pay: (mandateId) =>
        call('pay', { merchantId: 'video', amount: '9.90', currency: 'CNY', reference: randomUUID(), mandateId }),
      close: () => client.close(),
    };
  };
}

const DOORS = {
  REST: rest,
  'MCP 2026, HTTP': mcp('2026-07-28', 'http'),
  'MCP 2025, HTTP': mcp('2025-11-25', 'http'),
  'MCP 2025, stdio': mcp('2025-11-25', 'stdio'),
};

/** One utterance vouches for one payment, so a run of them needs a mandate. */
async function newErrand(service: Service): Promise<{ payer: Payer; token: string; mandateId: string }> {
  const payer = await Payer.create(service);
  const { token } = await openTask(payer, { utterance: '帮我续费', tokenSeconds: 3_600 });
  const limits = { maxPerPaymentMinor: 1_000, budgetMinor: 1e9, period: 'month', maxCount: 100_000 };
  const terms = { merchantIds: ['video'], currency: 'CNY', ...limits, expiresAt: new Date(Date.now() + 864e5) };
  const { id } = await service.call<{ id: string }>(token, 'POST /v1/mandates', terms);
  await payer.enrolPin();
  await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
  return { payer, token, mandateId: id };
}

async function serviceCpuMs(service: Service): Promise<number> {
  const metrics = await service.call<string>(service.keys.admin, 'GET /metrics');
  return Number(/^process_cpu_seconds_total\S* (\S+)$/m.exec(metrics)?.[1]) * 1_000;
}

async function measure(service: Service, open: typeof rest): Promise<Record<string, number>> {
  const { payer, token, mandateId } = await newErrand(service);
  const startedAt = performance.now();
  const door = await open(service.url, token);
  const connectMs = performance.now() - startedAt;
  const alone: number[] = [];
  while (alone.length < PAYMENTS / 10) alone.push(await millisecondsOf(() => door.pay(mandateId)));
  const [inTurn, cpuBefore] = [pLimit(AT_ONCE), await serviceCpuMs(service)];
  const tookMs = await millisecondsOf(() => times(PAYMENTS, () => inTurn(() => door.pay(mandateId))));
  const cpuMs = (await serviceCpuMs(service)) - cpuBefore;
  await door.close?.();
  const { length } = await payer.charges();
  if (length !== PAYMENTS + alone.length) throw new Error(`The sandbox has ${length} charges`);
  return {
    'connect ms': connectMs,
    'one at a time, ms': median(alone),
    [`${AT_ONCE} at once, payments/s`]: (PAYMENTS / tookMs) * 1_000,
    "service's CPU ms each": cpuMs / PAYMENTS,
  };
}

const service = await Service.create();
try {
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e12, dailyMinor: 1e12, monthlyMinor: 1e12 });
  const runs: { name: string; figures: Record<string, number> }[] = [];
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, open] of Object.entries(DOORS)) {
      const figures = await measure(service, open);
      if (round > 0) runs.push({ name, figures });
    }
  }
  const row = (door: string): object => {
    const own = runs.filter(({ name }) => name === door).map(({ figures }) => figures);
    return Object.fromEntries(
      Object.keys(own[0] ?? {}).map((key) => [key, rounded(median(own.map((run) => run[key] ?? NaN)), 2)]),
    );
  };
  console.log(`One user, embedded, median of ${ROUNDS} runs of ${PAYMENTS} payments`);
  console.table(Object.fromEntries(Object.keys(DOORS).map((door) => [door, row(door)])));
} finally {
  await service.destroy();
}
