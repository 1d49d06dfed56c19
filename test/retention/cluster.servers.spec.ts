import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { S3Store } from '#core/event-log';
import { moveToCluster } from '#oversight/backups';
import { FEATURES, migrate, withServices } from '#server';
import { inStores } from '../fixtures/fixture.js';
import { beside, run } from '../operations/support.js';
import { anyPostgres, type Postgres, queryOnce } from '../support/postgres.js';
import { startSeaweed } from '../support/seaweed.js';
import type { Service } from '../support/service.js';
import { expectExpiry } from './expiry.js';
import { archiveAllOf, History, settingsOf } from './history.js';

let postgres: Postgres;
let seaweed: Awaited<ReturnType<typeof startSeaweed>>;
let history: History;
let bucket: Record<string, string>;
let stores: Record<string, string>;
let ownerUrl: string;
let archiverUrl: string;
let cluster: Service;
let stopAll: () => Promise<unknown>;

const inCluster = (env: Record<string, string>) => history.today({ ...stores, ...env }, cluster.data);

beforeAll(async () => {
  const starting = [anyPostgres(), startSeaweed(), History.make()] as const;
  // Whichever of them has started must be stopped, even if another has not.
  stopAll = () =>
    Promise.allSettled([
      starting[0].then((started) => started.stop()),
      starting[1].then((started) => started.stop()),
      starting[2].then(({ service }) => service.destroy()),
    ]);
  [postgres, seaweed, history] = await Promise.all(starting);
  bucket = {
    ARCHIVE_S3_URL: `${seaweed.bucket.url}/production`,
    ARCHIVE_S3_ACCESS_KEY_ID: seaweed.bucket.accessKeyId,
    ARCHIVE_S3_SECRET_ACCESS_KEY: seaweed.bucket.secretAccessKey,
  };
  ownerUrl = await postgres.newDatabase();
  const { url } = await postgres.newRole(ownerUrl);
  archiverUrl = (await postgres.newRole(ownerUrl)).url;
  const MASTER_KEY = readFileSync(join(history.service.data, 'master.key'), 'utf8').trim();
  stores = { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY };
  cluster = history.today({ ...stores, ...bucket }, beside(history.service, 'unused'));
}, 120_000);
afterAll(async () => {
  try {
    await cluster.stop('SIGKILL');
  } finally {
    await stopAll();
  }
});

it('reads ranges from S3, and tells a missing segment from a refused key', async () => {
  const store = new S3Store(seaweed.bucket);
  await store.put('sample', Buffer.from('0123456789'));

  expect(String(await store.get('sample'))).toBe('0123456789');
  expect(String(await store.get('sample', { start: 3, bytes: 4 }))).toBe('3456');
  expect(String(await store.get('sample', { start: 8, bytes: 4 }))).toBe('89');
  expect(await store.get('sample', { start: 20, bytes: 4 })).toHaveLength(0);
  expect(await store.get('absent')).toBeUndefined();
  await expect(new S3Store({ ...seaweed.bucket, secretAccessKey: 'wrong' }).get('sample')).rejects.toThrow('403');
});

it('copies an archived data folder to a cluster, whole', async () => {
  await migrate(settingsOf(inCluster({ OWNER_URL: ownerUrl, ARCHIVER_URL: archiverUrl })));
  expect(await archiveAllOf(history.service)).toBe(1);
  const commits = await inStores(history.service.data, ({ log }) => log.lastPosition());

  expect(await moveToCluster(settingsOf(history.today(cluster.env)), FEATURES, () => undefined)).toMatchObject({
    commits,
  });
});

it("archives PostgreSQL to S3 as the archiver's role", async () => {
  const [name] = (await run(inCluster({ ...bucket, ARCHIVER_URL: archiverUrl }), 'archive', 'run')).split('\n');

  expect(await seaweed.client.objectExists(`production/${name!}`)).toBe(true);
  expect(await queryOnce(ownerUrl, 'select from event_log.commits group by stream having count(*) > 1')).toEqual([]);
  expect(await run(cluster, 'archive', 'verify')).toContain('The archive is intact');
});

it('will not start an instance that has not been told of the archive', async () => {
  await expect(withServices(settingsOf(inCluster({})), () => Promise.resolve())).rejects.toThrow(
    'no archive is configured',
  );
});

it('builds its read models from the archive, and answers queries as before', async () => {
  await history.expectSameAnswers(await cluster.start());
});

it('recognises old idempotency keys', () => history.expectIdempotency(cluster));

it('refunds an archived payment, up to what is left of it', () => history.expectRefundOfTheRest(cluster));

it('expires nothing by default, and each kind of record after its own period', () => expectExpiry(history, cluster));

it('still gives proofs, which extend a checkpoint from before all that', () => history.expectProofs(cluster));
