// Full load on the embedded service for a long time. Then, with all that stored: its start, its rate beside an empty
// one's, a user with a long history, and the console's queries. Needs Linux, and about 15 GB of disk.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { pause } from '#core/time';
import { type Contender, measure, startCountersign } from './support/contenders.js';
import { median, millisecondsOf, residentMegabytes } from './support/figures.js';
import { sendPayments } from './support/load.js';
import { timeQueries } from './support/queries.js';

const EVENTS_PER_PAYMENT = 5;
const USERS = 10_000;
const ROUNDS = 3;
const ROUND_SECONDS = 10;
const LAG_SAMPLE_MS = 5_000;

const { values: options } = parseArgs({
  options: {
    minutes: { type: 'string', default: '20' },
    events: { type: 'string', default: '10000000' },
    history: { type: 'string', default: '100000' },
  },
});

const large = await startCountersign('large', {}, USERS);
const { service, token, userIds } = large;
const contenders: Contender[] = [large];
let payments = 0;

async function soakOneMinute(minute: number): Promise<void> {
  const load = sendPayments(large.url, token, userIds, 60);
  const [lags, memory]: [number[], number[]] = [[], []];
  while (!(await Promise.race([load, pause(LAG_SAMPLE_MS)]))) {
    lags.push(await millisecondsOf(() => large.caughtUp()));
    memory.push(residentMegabytes(service.process?.pid));
  }
  const { executed, errors, p99Ms } = await load;
  payments += executed;
  console.log(
    `Minute ${minute}: ${Math.round(executed / 60)} a second, ${errors} errors, p99 ${p99Ms} ms,`,
    `lag up to ${Math.round(Math.max(...lags))} ms, up to ${Math.max(...memory)} MB`,
  );
}

/** After a restart each user's first payment loads their state. Three rounds reach nearly all of them. */
async function loadUsers(): Promise<void> {
  const rates: number[] = [];
  while (rates.length < ROUNDS) {
    const { perSecond, executed } = await measure(large, ROUND_SECONDS);
    payments += executed;
    rates.push(Math.round(perSecond));
  }
  console.log(`Straight after the restart, by round of ${ROUND_SECONDS} s: ${rates.join(', ')} a second`);
}

/** In interleaved rounds, after one to warm up. */
async function compare(
  subject: string,
  ours: readonly string[],
  empty: Contender,
  theirs: readonly string[],
): Promise<void> {
  const rounds: [number, number][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const { perSecond, executed } = await measure(large, ROUND_SECONDS, ours);
    payments += executed;
    const others = theirs.length === 1 ? empty.userIds.slice(round, round + 1) : theirs;
    rounds.push([perSecond, (await measure(empty, ROUND_SECONDS, others)).perSecond]);
  }
  const [rate = NaN, emptyRate = NaN] = [0, 1].map((side) => median(rounds.slice(1).map((each) => each[side] ?? NaN)));
  console.log(
    `${subject}: ${Math.round(rate)} a second, ${Math.round((100 * rate) / emptyRate)}% of the empty rate,`,
    `${residentMegabytes(service.process?.pid)} MB`,
  );
}

try {
  const veteran = userIds.slice(0, 1);
  while (payments < Number(options.history)) payments += (await measure(large, ROUND_SECONDS, veteran)).executed;
  for (let minute = 1; minute <= Number(options.minutes) || payments * EVENTS_PER_PAYMENT < Number(options.events);)
    await soakOneMinute(minute++);
  await large.caughtUp();
  await service.stop();

  const bytesEach = (file: string): string =>
    `${file} ${Math.round(statSync(join(service.data, file)).size / payments)}`;
  const files = readdirSync(service.data).filter((file) => file.endsWith('.db'));
  console.log(`${payments * EVENTS_PER_PAYMENT} events. Bytes a payment: ${files.map(bytesEach).join(', ')}`);
  console.log(`Ready after ${Math.round(await millisecondsOf(() => service.start()))} ms`);

  await loadUsers();

  const empty = await startCountersign('empty', {}, USERS);
  contenders.push(empty);
  await compare(`${USERS} users`, userIds, empty, empty.userIds);
  await compare('The user with a long history', veteran, empty, empty.userIds.slice(0, 1));
  console.table(await timeQueries(service, userIds[1] ?? ''));
  await large.audit(payments);
  console.log('The sandbox and the ledger agree');
} finally {
  for (const contender of contenders) await contender.stop();
}
