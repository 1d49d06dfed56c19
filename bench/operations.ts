// The CPU time that rate limits and metrics add to one automatic payment, with tracing off.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Answer, type Command, Ledger, systemOrigin } from '#ledger';
import { Admission, Metrics, ObservedLedger } from '#operations';
import { createMasterKey, Settings, withServices } from '#server';
import { stopwatch } from './support/figures.js';

const ROUNDS = Number(process.argv[2] ?? 300_000);

const DECISION = [
  ...['UtteranceRecorded', 'IntentRecorded', 'AmountValidated'].map((type) => ({ type })),
  { type: 'PaymentAuthorized', tier: 'auto', reasons: [{ code: 'within_auto_limits' }] },
];
const EXECUTION = [{ type: 'Executed' }];

async function microsecondsOf(step: () => unknown): Promise<number> {
  for (let round = 0; round < ROUNDS / 10; round++) await step();
  const spent = stopwatch();
  for (let round = 0; round < ROUNDS; round++) await step();
  return spent().cpuMicroseconds / ROUNDS;
}

/** Answers at once with the command's input as its events, so that only what is wrapped around it takes time. */
function instantly<Input, Result>({ input }: Command<Input>, answer?: Answer<Result>): Promise<Result> {
  return Promise.resolve(answer?.(undefined as never, input as typeof EXECUTION) as Result);
}

const folder = mkdtempSync(join(tmpdir(), 'countersign-'));
const settings = new Settings({ DATA_DIR: folder, LOG_LEVEL: 'warn', RATE_LIMIT_PER_KEY: '1000000' });
createMasterKey(settings);
await withServices(
  settings,
  async (services) => {
    const [admission, metrics, ledger] = [services.get(Admission), services.get(Metrics), services.get(ObservedLedger)];
    Ledger.prototype.transact = instantly;
    const command = { stream: '', decider: { name: 'Step', decide: () => [] }, origin: systemOrigin('bench') };
    const [decide, execute] = [
      { ...command, input: DECISION },
      { ...command, input: EXECUTION },
    ];
    const steps = {
      'an empty step': () => undefined,
      'rate limit': () => admission.refusalFor({ role: 'orchestrator', id: 'key_0123456789abcdef' }),
      'latency histogram': () => metrics.timeRequest('POST', '/v1/payments', 201, 0.004),
      'counting two commits': () => ledger.transact(decide).then(() => ledger.transact(execute)),
    };
    for (const [name, step] of Object.entries(steps))
      console.log(`${name.padEnd(24)}${(await microsecondsOf(step)).toFixed(2)} µs`);
  },
  { create: true },
).finally(() => rmSync(folder, { recursive: true }));
