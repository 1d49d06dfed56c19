// What the TypeScript client costs its caller: CPU for each call beside bare fetch, in interleaved rounds.
// Usage: node dist/bench/client.js [--calls 500] [--rounds 5]
import { parseArgs } from 'node:util';
import { createClient } from '#client';
import { Payer, stockDirectory } from '../test/support/payer.js';
import { Service } from '../test/support/service.js';
import { median, rounded, stopwatch } from './support/figures.js';
import { consentingTask, saveCoach, STEPS } from './support/readers.js';

const { values: options } = parseArgs({
  options: { calls: { type: 'string', default: '500' }, rounds: { type: 'string', default: '5' } },
});
const [calls, rounds] = [Number(options.calls), Number(options.rounds)];

type Call = () => Promise<unknown>;

async function microsecondsPerCall(call: Call): Promise<number> {
  const spent = stopwatch();
  for (let done = 0; done < calls; done++) await call();
  return spent().cpuMicroseconds / calls;
}

async function compare(bare: Call, client: Call): Promise<object> {
  const [ofBare, ofClient]: [number[], number[]] = [[], []];
  // The first round warms up.
  for (let round = 0; round <= rounds; round++) {
    ofBare.push(await microsecondsPerCall(bare));
    ofClient.push(await microsecondsPerCall(client));
  }
  const [fetchCost, clientCost] = [median(ofBare.slice(1)), median(ofClient.slice(1))];
  return { fetch: Math.round(fetchCost), client: Math.round(clientCost), ratio: rounded(clientCost / fetchCost, 2) };
}

async function post(url: string, token: string, body: object): Promise<unknown> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'idempotency-key': 'k' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`The service answered ${response.status}`);
  return response.json();
}

const service = await Service.create();
try {
  const { url, keys } = service;
  await stockDirectory(service);
  await saveCoach(service);
  const client = createClient({ baseUrl: url, token: keys.orchestrator });
  // One payment, replayed: the caller does the same work as for a new one, and no limit is reached.
  const order = (await Payer.regular(service)).body(900);
  const rows: Record<string, object> = {
    'A payment': await compare(
      () => post(`${url}/v1/payments`, keys.orchestrator, order),
      () => client.proposePayment({ body: order, idempotencyKey: 'k' }),
    ),
  };
  const { token } = await consentingTask(service);
  for (const days of [7, 70]) {
    const body = { ...STEPS, days };
    rows[`A read of ${days} days, by a new client for the task`] = await compare(
      () => post(`${url}/v1/data/reads`, token, body),
      () => client.with({ token }).readData({ body }),
    );
  }
  console.log(`µs of the caller's CPU a call, median of ${rounds} runs of ${calls} calls`);
  console.table(rows);
} finally {
  await service.destroy();
}
