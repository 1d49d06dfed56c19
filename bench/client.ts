// What the TypeScript client costs its caller: CPU for each call beside bare fetch, in interleaved rounds.
// Usage: node dist/bench/client.js [--calls 2000] [--rounds 5]
import { parseArgs } from 'node:util';
import { createClient } from '#client';
import { Payer, stockDirectory } from '../test/support/payer.js';
import { Service } from '../test/support/service.js';
import { median, stopwatch } from './support/figures.js';

const { values: options } = parseArgs({
  options: { calls: { type: 'string', default: '2000' }, rounds: { type: 'string', default: '5' } },
});
const [calls, rounds] = [Number(options.calls), Number(options.rounds)];

async function microsecondsPerCall(call: () => Promise<unknown>): Promise<number> {
  const spent = stopwatch();
  for (let done = 0; done < calls; done++) await call();
  return spent().cpuMicroseconds / calls;
}

const service = await Service.create();
try {
  await stockDirectory(service);
  // One payment, replayed: the caller does the same work as for a new one, and no limit is reached.
  const body = (await Payer.regular(service)).body(900);
  const token = service.keys.orchestrator;
  const client = createClient({ baseUrl: service.url, token });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'idempotency-key': 'k' };
  const contenders = {
    fetch: async (): Promise<unknown> => {
      const response = await fetch(`${service.url}/v1/payments`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`The service answered ${response.status}`);
      return response.json();
    },
    client: (): Promise<unknown> => client.proposePayment({ body, idempotencyKey: 'k' }),
  };
  const results = Object.entries(contenders).map(([name, call]) => ({ name, call, costs: [] as number[] }));
  // The first round warms up.
  for (let round = 0; round <= rounds; round++)
    for (const { call, costs } of results) costs.push(await microsecondsPerCall(call));
  for (const { name, costs } of results) {
    console.log(`${name.padEnd(8)}${median(costs.slice(1)).toFixed(0).padStart(6)} µs of CPU a call`);
  }
} finally {
  await service.destroy();
}
