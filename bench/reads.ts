// Audited reads a second over HTTP, beside payments on the same embedded service, in interleaved rounds.
// Usage: node dist/bench/reads.js [--seconds 10] [--rounds 3] [--users 2000]
import { existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import autocannon from 'autocannon';
import pLimit from 'p-limit';
import type { ReadResult } from '#consent';
import type { TaskWithToken } from '#tasks';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../test/support/payer.js';
import { eventually, Service, times } from '../test/support/service.js';
import { median } from './support/figures.js';
import { CONNECTIONS, sendPayments } from './support/load.js';

const WARM_UP_SECONDS = 3;
/** The unit of the times in /proc, on every Linux. */
const TICK_MICROSECONDS = 10_000;

const TODAY = { fields: ['health.vitals.steps'], reason: 'To see whether you have moved enough', days: 1 };
const READS = {
  "read: today's steps": TODAY,
  'read: a yes or no': { ...TODAY, question: { comparison: '>=', threshold: 8_000 } },
  'read: 30 days of steps': { ...TODAY, days: 30 },
};

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '10' },
    rounds: { type: 'string', default: '3' },
    users: { type: 'string', default: '2000' },
  },
});

/** Resolves to the number of successes, and throws on any other reply. */
type Load = (seconds: number) => Promise<number>;

async function consentingUser(service: Service): Promise<{ userId: string; token: string }> {
  const payer = await Payer.regular(service);
  const task = { userId: payer.userId, agentId: 'coach', purpose: 'fitness_coaching', tokenSeconds: 3_600 };
  const { token } = await service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', task);
  const { requestId = '' } = await service.call<ReadResult>(token, 'POST /v1/data/reads', {
    ...TODAY,
    days: undefined,
  });
  await payer.call(`POST /v1/consent-requests/${requestId}/approve`, { fields: TODAY.fields });
  return { userId: payer.userId, token };
}

async function sendReads(url: string, tokens: readonly string[], read: object, seconds: number): Promise<number> {
  let [served, others, next] = [0, 0, 0];
  const request: autocannon.Request = {
    method: 'POST',
    path: '/v1/data/reads',
    body: JSON.stringify(read),
    setupRequest: (each) => ({
      ...each,
      headers: { authorization: `Bearer ${tokens[next++ % tokens.length] ?? ''}`, 'content-type': 'application/json' },
    }),
    onResponse: (_, body) => (body.includes('"status":"ok"') ? served++ : others++),
  };
  const { errors } = await autocannon({ url, connections: CONNECTIONS, duration: seconds, requests: [request] });
  if (errors + others > 0) throw new Error(`${errors + others} reads were not served`);
  return served;
}

/** Of all the service's threads, projections included. Only Linux tells. */
function cpuMicroseconds({ process: server }: Service): number {
  const file = `/proc/${server?.pid ?? 0}/stat`;
  if (!existsSync(file)) return NaN;
  const [user, system] = readFileSync(file, 'utf8').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
  return (Number(user) + Number(system)) * TICK_MICROSECONDS;
}

async function measure(service: Service, load: Load, seconds: number): Promise<{ perSecond: number; cpu: number }> {
  const [startedAt, cpuBefore] = [performance.now(), cpuMicroseconds(service)];
  const count = await load(seconds);
  if (count === 0) throw new Error('No request was answered in the time');
  // A query answers only once its read model has caught up. That time counts.
  for (const model of ['accesses', 'trail'])
    await eventually(() => service.call(service.keys.auditor, `GET /v1/audit/${model}?limit=1`), 120_000);
  return {
    perSecond: count / ((performance.now() - startedAt) / 1_000),
    cpu: (cpuMicroseconds(service) - cpuBefore) / count,
  };
}

const service = await Service.create();
try {
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e12, dailyMinor: 1e12, monthlyMinor: 1e12 });
  await service.call(service.keys.admin, 'PUT /v1/agents/coach', { name: 'Coach', roles: ['health_assistant'] });
  const inTurn = pLimit(CONNECTIONS);
  const users = await times(Number(options.users), () => inTurn(() => consentingUser(service)));
  const [userIds, tokens] = [users.map(({ userId }) => userId), users.map(({ token }) => token)];
  const pay: Load = async (seconds) => {
    const { executed, errors } = await sendPayments(service.url, service.keys.orchestrator, userIds, seconds);
    if (errors > 0) throw new Error(`${errors} payments were not executed`);
    return executed;
  };
  const loads: [string, Load][] = [
    ['payment', pay],
    ...Object.entries(READS).map(([name, read]): [string, Load] => [
      name,
      (seconds) => sendReads(service.url, tokens, read, seconds),
    ]),
  ];

  const runs: { name: string; perSecond: number; cpu: number }[] = [];
  for (const [, load] of loads) await measure(service, load, WARM_UP_SECONDS);
  for (let round = 0; round < Number(options.rounds); round++)
    for (const [name, load] of loads) runs.push({ name, ...(await measure(service, load, Number(options.seconds))) });

  const of = (name: string, figure: 'perSecond' | 'cpu'): number =>
    median(runs.filter((run) => run.name === name).map((run) => run[figure]));
  console.log(
    `${options.users} users, ${CONNECTIONS} connections, median of ${options.rounds} runs of ${options.seconds} s`,
  );
  console.table(
    loads.map(([name]) => ({
      name,
      'a second': Math.round(of(name, 'perSecond')),
      'CPU µs each': Math.round(of(name, 'cpu')),
      'CPU, in payments': Number((of(name, 'cpu') / of('payment', 'cpu')).toFixed(2)),
    })),
  );
} finally {
  await service.destroy();
}
