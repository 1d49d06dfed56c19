// Audited reads a second over HTTP, beside hand-written payments, in interleaved rounds. Needs PostgreSQL's programs.
// Usage: node dist/bench/reads.js [--seconds 2] [--rounds 3] [--users 10000] [--postgresql]
import { parseArgs } from 'node:util';
import autocannon from 'autocannon';
import pLimit from 'p-limit';
import { userKeyOfId } from '#core/ledger';
import type { TaskWithToken } from '#context/tasks';
import { startPostgres } from '../test/support/postgres.js';
import { eventually, Service, times } from '../test/support/service.js';
import { type Contender, measure, startBaseline } from './support/contenders.js';
import { median, rounded } from './support/figures.js';
import { CONNECTIONS } from './support/load.js';
import { consentingTask, saveCoach, STEPS } from './support/readers.js';

const WARM_UP_SECONDS = 2;
/** autocannon notices that it is done only when it takes a sample. */
const SAMPLE_MS = 20;

const TODAY = { ...STEPS, days: 1 };
const MONTH = { ...STEPS, days: 30 };
/** Values that a task has not had yet are also fingerprinted into the vault, which is a second synced write. */
const FIRST_READS = { "Today's steps, new to the task": TODAY, '30 days of steps, new to the task': MONTH };
const STEADY_READS = {
  'A yes or no': { ...TODAY, question: { comparison: '>=', threshold: 8_000 } },
  "Today's steps, again": TODAY,
  '30 days of steps, again': MONTH,
};

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '2' },
    rounds: { type: 'string', default: '3' },
    users: { type: 'string', default: '10000' },
    postgresql: { type: 'boolean', default: false },
  },
});
const [SECONDS, ROUNDS, USERS] = [Number(options.seconds), Number(options.rounds), Number(options.users)];

type Extent = { readonly duration: number } | { readonly amount: number };

/** A task for each user, which take turns to read. */
class Readers {
  private turn = 0;
  /** The first user's reads are counted, to be held against the audit. */
  private readonly watched: string;
  private servedToWatched = 0;

  constructor(
    private readonly service: Service,
    private readonly tasks: readonly TaskWithToken[],
  ) {
    this.watched = `"accessId":"acc_${userKeyOfId(tasks[0]?.id ?? '') ?? ''}`;
  }

  /** Reads a second. A query answers only once its read model has caught up, and that time counts. */
  async rate(read: object, extent: Extent, fromTurn: number = this.turn): Promise<number> {
    const { service, tasks } = this;
    let [served, others] = [0, 0];
    this.turn = fromTurn;
    const request: autocannon.Request = {
      method: 'POST',
      path: '/v1/data/reads',
      body: JSON.stringify(read),
      setupRequest: (each) => {
        const authorization = `Bearer ${tasks[this.turn++ % tasks.length]?.token ?? ''}`;
        return { ...each, headers: { authorization, 'content-type': 'application/json' } };
      },
      onResponse: (_, body) => {
        if (body.startsWith('{"status":"ok"')) served++;
        else others++;
        if (body.includes(this.watched)) this.servedToWatched++;
      },
    };
    const startedAt = performance.now();
    const load = { url: service.url, connections: CONNECTIONS, sampleInt: SAMPLE_MS, requests: [request] };
    const { errors } = await autocannon({ ...load, ...extent });
    if (errors + others > 0) throw new Error(`${errors + others} reads were not served`);
    await this.caughtUp();
    return served / ((performance.now() - startedAt) / 1_000);
  }

  async caughtUp(): Promise<void> {
    for (const model of ['accesses', 'trail'])
      await eventually(() => this.service.call(this.service.keys.auditor, `GET /v1/audit/${model}?limit=1`), 120_000);
  }

  async audit(): Promise<void> {
    const path = `/v1/audit/accesses?outcome=released&userId=${this.tasks[0]?.userId ?? ''}`;
    const { length } = await this.service.all(this.service.keys.auditor, path);
    if (this.servedToWatched === 0 || length < this.servedToWatched)
      throw new Error(`A user had ${this.servedToWatched} reads, and the audit shows ${length}`);
  }
}

/** Each round runs the baseline and then every read, and a ratio is to the baseline of its own round. */
async function interleave(
  baseline: Contender,
  reads: Record<string, object>,
  rateOf: (read: object, round: number) => Promise<number>,
): Promise<Record<string, object>> {
  const runs: { name: string; rate: number; payments: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { perSecond: payments, errors } = await measure(baseline, SECONDS);
    if (errors > 0) throw new Error(`${errors} of the baseline's payments failed`);
    for (const [name, read] of Object.entries(reads)) runs.push({ name, payments, rate: await rateOf(read, round) });
  }
  const row = (own: typeof runs): object => ({
    'reads/s': Math.round(median(own.map(({ rate }) => rate))),
    'hand-written payments/s': Math.round(median(own.map(({ payments }) => payments))),
    '× hand-written': rounded(median(own.map(({ rate, payments }) => rate / payments)), 2),
    'by round': own.map(({ rate, payments }) => (rate / payments).toFixed(1)).join(' '),
  });
  return Object.fromEntries(Object.keys(reads).map((name) => [name, row(runs.filter((run) => run.name === name))]));
}

const postgres = await startPostgres();
const stops: (() => Promise<unknown>)[] = [];
try {
  const baseline = await startBaseline('hand-written', await postgres.newDatabase(), USERS);
  stops.push(() => baseline.stop());
  const url = options.postgresql ? await postgres.newDatabase() : undefined;
  const service = await Service.create({ env: url ? { EVENT_LOG_URL: url, DATABASE_URL: url } : {} });
  stops.push(() => service.destroy());
  await saveCoach(service);
  const inTurn = pLimit(CONNECTIONS);
  const readers = new Readers(service, await times(USERS, () => inTurn(() => consentingTask(service))));
  await readers.rate(STEADY_READS['A yes or no'], { duration: WARM_UP_SECONDS });
  await measure(baseline, WARM_UP_SECONDS);

  // Values are new to a task only once, so each round has its own share of the users.
  const amount = Math.floor(USERS / ROUNDS);
  const first = await interleave(baseline, FIRST_READS, (read, round) =>
    readers.rate(read, { amount }, round * amount),
  );
  const steady = await interleave(baseline, STEADY_READS, (read) => readers.rate(read, { duration: SECONDS }));
  await readers.audit();
  const store = url ? 'PostgreSQL' : 'Embedded';
  console.log(`${store}, ${USERS} users, ${CONNECTIONS} connections, median of ${ROUNDS} rounds`);
  console.table({ ...steady, ...first });
} finally {
  for (const stop of stops) await stop();
  await postgres.stop();
}
