// Archiving rate, compression and cold look-ups, on a log of payments that the real service has made.
// Usage: node dist/bench/archive.js [--seconds 20] [--users 2000] [--postgres]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import {
  archiveOld,
  type Commit,
  copyLog,
  type EventLog,
  FolderStore,
  openEventLog,
  openPruner,
  streamPages,
  verifyArchive,
} from '#event-log';
import { tiered } from '#server';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../test/support/payer.js';
import { anyPostgres } from '../test/support/postgres.js';
import { Service, times } from '../test/support/service.js';
import { CONNECTIONS, sendPayments } from './support/load.js';
import { latencySummary, millisecondsOf, printCommitRate } from './support/figures.js';

const LOOK_UPS = 200;
const PAGE_COMMITS = 500;

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '20' },
    users: { type: 'string', default: '2000' },
    postgres: { type: 'boolean', default: false },
  },
});

type Place = Pick<Commit, 'stream' | 'revision'>;

async function fill(service: Service): Promise<void> {
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e9, dailyMinor: 1e9, monthlyMinor: 1e9 });
  const limit = pLimit(CONNECTIONS);
  const userIds = await times(Number(options.users), () => limit(async () => (await Payer.regular(service)).userId));
  const { errors } = await sendPayments(service.url, service.keys.orchestrator, userIds, Number(options.seconds));
  if (errors > 0) throw new Error(`${errors} payments were not executed`);
  await service.stop();
}

async function scan(log: EventLog): Promise<Place[]> {
  const places: Place[] = [];
  for (let page; (page = await log.readAll(places.length, PAGE_COMMITS)).length > 0;)
    for (const { stream, revision } of page) places.push({ stream, revision });
  return places;
}

/** Each on a log of its own, so that nothing of the archive is cached but by the operating system. */
async function latency(
  name: string,
  open: () => Promise<EventLog>,
  places: readonly Place[],
  read: (log: EventLog, place: Place) => Promise<unknown>,
): Promise<void> {
  const took: number[] = [];
  for (const place of places) {
    const log = await open();
    await log.lastPosition();
    took.push(await millisecondsOf(() => read(log, place)));
    await log.close();
  }
  const { medianMs, p99Ms } = latencySummary(took);
  console.log(`${name}: median ${medianMs} ms, p99 ${p99Ms} ms`);
}

async function readStream(log: EventLog, { stream }: Place): Promise<number> {
  let commits = 0;
  for await (const page of streamPages(log, stream, 0)) commits += page.length;
  return commits;
}

async function measure(url: string, folder: string): Promise<void> {
  const open = (): Promise<EventLog> => openEventLog(url, { archive: new FolderStore(folder) });
  const [log, pruner] = [tiered(await open()), await openPruner(url)];
  const places = await scan(log);
  const sample = places.filter((_, index) => index % Math.ceil(places.length / LOOK_UPS) === 0);
  const reads = async (tier: string): Promise<void> => {
    await printCommitRate(`${tier} scan`, places.length, () => scan(log));
    await latency(`${tier} look-up`, open, sample, (fresh, { stream, revision }) => fresh.read(stream, revision, 1));
    await latency(`${tier} read of a user's whole stream`, open, sample, readStream);
  };

  await reads('hot');
  await printCommitRate('archive, read back and prune', places.length, async () => {
    for await (const { name } of archiveOld(log, pruner, () => true)) process.stderr.write(`${name}\r`);
  });
  const { commits, segments, bytes, plainBytes } = await log.cold.catalogue.totals();
  const each = (total: number): number => Math.round(total / commits);
  console.log(
    `${commits} commits in ${segments} segments: ${each(plainBytes)} bytes each became ${each(bytes)}, ` +
      `${(plainBytes / bytes).toFixed(1)} to 1`,
  );
  await reads('cold');
  await printCommitRate('verify', commits, () => verifyArchive(log));
  await Promise.all([log.close(), pruner.close()]);
}

const service = await Service.create();
const postgres = options.postgres ? await anyPostgres() : undefined;
try {
  await fill(service);
  const embedded = `sqlite:${join(service.data, 'log.db')}`;
  const url = (await postgres?.newDatabase()) ?? embedded;
  if (postgres) {
    const logs = [await openEventLog(embedded), await openEventLog(url)] as const;
    await copyLog(...logs).finally(() => Promise.all(logs.map((log) => log.close())));
  }
  await measure(url, join(service.data, 'archive'));
} finally {
  await Promise.all([service.destroy(), postgres?.stop()]);
}
