// Durable automatic payments a second over HTTP, beside the baselines, in interleaved rounds. Needs PostgreSQL's programs.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { startPostgres } from '../test/support/postgres.js';
import { type Contender, measure, type Measured, startBaseline, startCountersign } from './support/contenders.js';
import { median } from './support/figures.js';
import { CONNECTIONS } from './support/load.js';

const WARM_UP_SECONDS = 3;

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '10' },
    rounds: { type: 'string', default: '3' },
    users: { type: 'string', default: '10000' },
    only: { type: 'string', default: 'ceiling,hand-written,emmett,embedded,postgresql' },
    loads: { type: 'string', default: 'many,hot' },
  },
});

interface Run extends Measured {
  readonly name: string;
  readonly load: string;
}

async function run(contender: Contender, load: string, seconds: number): Promise<Run> {
  const { name, userIds } = contender;
  return { name, load, ...(await measure(contender, seconds, load === 'hot' ? userIds.slice(0, 1) : userIds)) };
}

function report(runs: readonly Run[], names: readonly string[], load: string): void {
  const of = (name: string): Run[] => runs.filter((each) => each.name === name && each.load === load);
  const rate = (name: string): number => median(of(name).map(({ perSecond }) => perSecond));
  const ratio = (name: string, baseline: string): number | undefined =>
    names.includes(baseline) ? Number((rate(name) / rate(baseline)).toFixed(2)) : undefined;
  const row = (name: string): object => ({
    'payments/s': Math.round(rate(name)),
    '× hand-written': ratio(name, 'hand-written'),
    '× Emmett': ratio(name, 'emmett'),
    'p99 ms': median(of(name).map(({ p99Ms }) => p99Ms)),
    errors: of(name).reduce((sum, { errors }) => sum + errors, 0),
  });
  console.log(
    `\n${load === 'hot' ? 'One hot user' : `${options.users} users`}, ${CONNECTIONS} connections, median of ${options.rounds} runs of ${options.seconds} s`,
  );
  console.table(Object.fromEntries(names.map((name) => [name, row(name)])));
}

const [names, loads, users] = [options.only.split(','), options.loads.split(','), Number(options.users)];
console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model ?? 'unknown'}`);
const postgres = await startPostgres();
const contenders: Contender[] = [];
try {
  for (const name of names) {
    console.error(`Preparing ${name}`);
    const url = await postgres.newDatabase();
    if (name === 'embedded') contenders.push(await startCountersign(name, {}, users));
    else if (name === 'postgresql')
      contenders.push(await startCountersign(name, { EVENT_LOG_URL: url, DATABASE_URL: url }, users));
    else contenders.push(await startBaseline(name, url, users));
  }
  const runs: Run[] = [];
  for (const load of loads) {
    for (const contender of contenders) await run(contender, load, WARM_UP_SECONDS);
    for (let round = 1; round <= Number(options.rounds); round++) {
      for (const contender of contenders) runs.push(await run(contender, load, Number(options.seconds)));
      console.error(
        `Round ${round}: ${runs
          .slice(-names.length)
          .map(({ name, perSecond }) => `${name} ${Math.round(perSecond)}`)
          .join(', ')}`,
      );
    }
  }
  for (const contender of contenders) {
    await contender.audit(
      runs.filter(({ name }) => name === contender.name).reduce((sum, { executed }) => sum + executed, 0),
    );
  }
  for (const load of loads) report(runs, names, load);
} finally {
  for (const contender of contenders) await contender.stop();
  await postgres.stop();
}
