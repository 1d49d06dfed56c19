// What an agent's payment and its reads cost through MCP, beside the same through REST, in interleaved rounds.
// Usage: node dist/bench/mcp.js [--calls 500] [--rounds 3]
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
import { consentingTask, saveCoach, STEPS } from './support/readers.js';

const { values: options } = parseArgs({
  options: { calls: { type: 'string', default: '500' }, rounds: { type: 'string', default: '3' } },
});
const [CALLS, ROUNDS, AT_ONCE] = [Number(options.calls), Number(options.rounds), 32];
const CALLS_ALONE = Math.ceil(CALLS / 10);

type Call = () => Promise<{ status: string }>;

interface Renewal {
  readonly mandateId: string;
  readonly quoteId: string | undefined;
}

interface Door {
  pay(renewal: Renewal): ReturnType<Call>;
  read(days: number): ReturnType<Call>;
  close?(): Promise<void>;
}

function rest(baseUrl: string, token: string): Promise<Door> {
  const api = createClient({ baseUrl, token });
  return Promise.resolve({
    pay(renewal) {
      const body = { merchantId: 'video', amountMinor: 990, currency: 'CNY', reference: randomUUID(), ...renewal };
      return api.proposePayment({ body, idempotencyKey: body.reference });
    },
    read: (days) => api.readData({ body: { ...STEPS, days } }),
  });
}

function mcp(revision: Revision, way: 'http' | 'stdio'): typeof rest {
  return async (url, token) => {
    const program = { command: process.execPath, args: [CLI, 'mcp', '--url', url], env: { COUNTERSIGN_TOKEN: token } };
    const transport = way === 'http' ? overHttp(url, token) : new StdioClientTransport(program);
    const { client, call } = await connectMcp(transport, revision);
    return {
      pay: (renewal) =>
        call('pay', { merchantId: 'video', amount: '9.90', currency: 'CNY', reference: randomUUID(), ...renewal }),
      read: (days) => call('read_data', { ...STEPS, days }),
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

/** One order pays once, so a run of payments needs a mandate, and a quote for each. They are made before the timing. */
async function newErrand(service: Service): Promise<{ payer: Payer; token: string; next: () => Renewal }> {
  const payer = await Payer.create(service);
  const { token } = await openTask(payer, { tokenSeconds: 3_600 });
  const limits = { maxPerPaymentMinor: 1_000, budgetMinor: 1e9, period: 'month', maxCount: 100_000 };
  const terms = { merchantIds: ['video'], currency: 'CNY', ...limits, expiresAt: new Date(Date.now() + 864e5) };
  const { id } = await service.call<{ id: string }>(token, 'POST /v1/mandates', terms);
  await payer.enrolPin();
  await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
  const quote = { userId: payer.userId, merchantId: 'video', amountMinor: 990, currency: 'CNY', items: [] };
  const inTurn = pLimit(AT_ONCE);
  const quotes = await times((ROUNDS + 1) * (CALLS + CALLS_ALONE), () =>
    inTurn(() => service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', quote)),
  );
  return { payer, token, next: () => ({ mandateId: id, quoteId: quotes.pop()?.id }) };
}

async function serviceCpuMs(service: Service): Promise<number> {
  const metrics = await service.call<string>(service.keys.admin, 'GET /metrics');
  return Number(/^process_cpu_seconds_total\S* (\S+)$/m.exec(metrics)?.[1]) * 1_000;
}

interface Figures {
  readonly aloneMs: number;
  readonly perSecond: number;
  readonly cpuMs: number;
}

async function measure(service: Service, call: Call): Promise<Figures> {
  const succeed = async (): Promise<void> => {
    const { status } = await call();
    if (status !== 'executed' && status !== 'ok') throw new Error(`A call ended as ${status}`);
  };
  const alone: number[] = [];
  while (alone.length < CALLS_ALONE) alone.push(await millisecondsOf(succeed));
  const [inTurn, cpuBefore] = [pLimit(AT_ONCE), await serviceCpuMs(service)];
  const tookMs = await millisecondsOf(() => times(CALLS, () => inTurn(succeed)));
  const cpuMs = ((await serviceCpuMs(service)) - cpuBefore) / CALLS;
  return { aloneMs: median(alone), perSecond: (CALLS / tookMs) * 1_000, cpuMs };
}

function rowOf(runs: readonly Figures[]): object {
  const of = (figure: keyof Figures): number => median(runs.map((run) => run[figure]));
  return {
    'one at a time, ms': rounded(of('aloneMs'), 2),
    [`${AT_ONCE} at once, a second`]: Math.round(of('perSecond')),
    "service's CPU ms each": rounded(of('cpuMs'), 2),
  };
}

const service = await Service.create();
const opened: Door[] = [];
try {
  await stockDirectory(service);
  await saveCoach(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e12, dailyMinor: 1e12, monthlyMinor: 1e12 });
  const [orchestrator, regular] = [
    createClient({ baseUrl: service.url, token: service.keys.orchestrator }),
    await Payer.regular(service),
  ];
  const works: Record<string, Call> = {
    'Pay: REST, with an API key': () =>
      orchestrator.proposePayment({ body: regular.body(990), idempotencyKey: randomUUID() }),
  };
  const payers: Payer[] = [];
  for (const [name, open] of Object.entries(DOORS)) {
    const [{ payer, token, next }, reading] = [await newErrand(service), await consentingTask(service)];
    const [payments, reads] = [await open(service.url, token), await open(service.url, reading.token)];
    opened.push(payments, reads);
    payers.push(payer);
    works[`Pay: ${name}`] = () => payments.pay(next());
    for (const days of [7, 70]) works[`Read ${days} days: ${name}`] = () => reads.read(days);
  }

  const runs = new Map(Object.keys(works).map((name): [string, Figures[]] => [name, []]));
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++)
    for (const [name, call] of Object.entries(works)) runs.get(name)?.push(await measure(service, call));
  for (const payer of payers) {
    const { length } = await payer.charges();
    if (length !== (ROUNDS + 1) * (CALLS + CALLS_ALONE)) throw new Error(`The sandbox has ${length} charges`);
  }
  console.log(`One task each, embedded, median of ${ROUNDS} runs of ${CALLS} calls`);
  const byWork = [...runs].sort(([a], [b]) => a.replace(/:.*/, '').localeCompare(b.replace(/:.*/, '')));
  console.table(Object.fromEntries(byWork.map(([name, own]) => [name, rowOf(own.slice(1))])));
} finally {
  for (const door of opened) await door.close?.();
  await service.destroy();
}
