import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { isOutage, openPostgres } from '#core/database';
import { postgresProgram, type PrivatePostgres, queryOnce, startPostgres } from '../../../../test/support/postgres.js';
import { chain, describeLogContract, newStream } from '../test/log-contract.js';
import { type Commit, type EventLog, openEventLog, preparePostgresLog } from './index.js';
import { ORDER_LOCK } from './postgres-schema.js';

let server: PrivatePostgres;
let ownerUrl: string;
let service: { name: string; url: string };
const opened: EventLog[] = [];

beforeAll(async () => {
  server = await startPostgres();
  ownerUrl = await server.newDatabase();
  service = await server.newRole(ownerUrl);
  await preparePostgresLog(ownerUrl, service.name);
});
afterEach(() => Promise.all(opened.splice(0).map((log) => log.close())));
afterAll(() => server.stop());

async function open(url = service.url) {
  const log = await openEventLog(url);
  opened.push(log);
  return log;
}

async function until(url: string, condition: string) {
  while ((await queryOnce(url, condition)).length === 0) await sleep(10);
}

describeLogContract("PostgreSQL, as the service's role", () => openEventLog(service.url));

describe('roles', () => {
  const changes = [
    "update event_log.commits set body = ''",
    'delete from event_log.commits',
    'truncate event_log.commits',
  ];

  it('leaves the service only INSERT and SELECT, also if it had more', async () => {
    await queryOnce(ownerUrl, `grant all on event_log.commits to ${service.name}`);
    await preparePostgresLog(ownerUrl, service.name);

    const text = "select privilege_type from information_schema.table_privileges where table_name = 'commits'";
    expect(await queryOnce(ownerUrl, `${text} and grantee = $1 order by 1`, [service.name])).toEqual([
      { privilege_type: 'INSERT' },
      { privilege_type: 'SELECT' },
    ]);
  });

  it.each([
    ...changes,
    'drop table event_log.commits',
    'alter table event_log.commits disable trigger all',
    'drop procedure event_log.append',
  ])('denies the service "%s"', async (statement) => {
    await expect(queryOnce(service.url, statement)).rejects.toMatchObject({ code: '42501' });
  });

  it.each([...changes, 'set session_replication_role = replica; delete from event_log.commits'])(
    'refuses even the owner "%s"',
    async (statement) => {
      await expect(queryOnce(ownerUrl, statement)).rejects.toThrow('append-only');
    },
  );

  it('will not prepare the log for a role that grants cannot restrain', async () => {
    await expect(preparePostgresLog(ownerUrl, 'postgres')).rejects.toThrow('Give the service its own');
  });

  it('says what to do when the role may not create the log', async () => {
    const { url } = await server.newRole(await server.newDatabase());
    await expect(openEventLog(url)).rejects.toThrow("log's owner has to prepare it");
  });
});

it('creates its schema once when instances start together, next to the read models', async () => {
  const url = await server.newDatabase();
  const db = openPostgres(url, 'rebuildable');
  const migrating = db.migrate('test', {
    '001': (inner) => inner.schema.createTable('commits').addColumn('id', 'text').execute(),
  });

  const [logs] = await Promise.all([Promise.all(Array.from({ length: 6 }, () => open(url))), migrating]);

  const positions = await Promise.all(logs.map((log) => log.append(chain(newStream(), [1]))));
  expect(positions.sort()).toEqual([1, 2, 3, 4, 5, 6]);
  await db.close();
});

it('refuses a schema from a newer release', async () => {
  const url = await server.newDatabase();
  await open(url);
  await queryOnce(url, 'create or replace view event_log.schema_version as select 2 as version');
  await expect(openEventLog(url)).rejects.toThrow('newer release');
});

it.each(['commit', 'rollback'])('lets nothing overtake a transaction that is slow to %s', async (ending) => {
  const log = await open();
  const start = await log.lastPosition();
  const [slow, quick] = [chain(newStream(), [1])[0]!, chain(newStream(), [1])[0]!];
  const holder = new pg.Client(service.url);
  await holder.connect();
  await holder.query(`begin; select ${ORDER_LOCK}`);
  const row = [start + 1, slow.stream, slow.previousHash, slow.hash, slow.body];
  await holder.query('insert into event_log.commits values ($1, 0, 1, 1, $2, $3, $4, $5)', row);

  const appending = log.append([quick]);
  await until(ownerUrl, 'select from pg_locks where not granted');
  expect(await log.readAll(start, 10)).toEqual([]);
  await holder.query(ending);
  await Promise.all([appending, holder.end()]);

  const landed: Commit[] = ending === 'commit' ? [slow, quick] : [quick];
  expect(await log.readAll(start, 10)).toEqual(
    landed.map((commit, index) => ({ ...commit, position: start + 1 + index })),
  );
});

it('is not held up by a client that stalls in the middle of an append', async () => {
  const SYNC_MESSAGE_BYTES = 5;
  const stalledStream = newStream();
  let cut = () => {};
  const proxy = createServer((near) => {
    const far = connect(Number(new URL(service.url).port), '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => socket.destroy());
    far.pipe(near).on('close', () => far.destroy());
    near.on('data', (bytes) => {
      if (!bytes.includes(stalledStream)) return void far.write(bytes);
      far.write(bytes.subarray(0, -SYNC_MESSAGE_BYTES));
      cut = () => void near.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const port = String((proxy.address() as AddressInfo).port);
  const stalling = await open(Object.assign(new URL(service.url), { port }).href);
  const commits = chain(stalledStream, [1]);

  const stalled = stalling.append(commits).catch(isOutage);
  await until(ownerUrl, `select from event_log.commits where stream = '${stalledStream}'`);
  const log = await open();
  const position = (await log.append(chain(newStream(), [1]))) as number;

  cut();
  expect(await stalled).toBe(true);
  expect(await log.append(commits)).toBe(position - 1);
  proxy.close();
});

it('commits concurrent appends in one transaction, around a conflict', async () => {
  const log = await open();
  const taken = newStream();
  const start = (await log.append(chain(taken, [1]))) as number;

  const results = await Promise.all(
    [newStream(), taken, newStream()].map((stream) => log.append(chain(stream, [1, 2]))),
  );

  expect(results).toEqual([start + 2, 'conflict', start + 4]);
  expect(
    await queryOnce(ownerUrl, `select distinct xmin::text from event_log.commits where position > ${start}`),
  ).toHaveLength(1);
});

it('fails only the append or read that the server rejects', async () => {
  const log = await open();
  const streams = [newStream(), 'user-\0', newStream()];

  const appends = await Promise.allSettled(streams.map((stream) => log.append(chain(stream, [1]))));
  const reads = await Promise.allSettled(streams.map((stream) => log.read(stream, 0, 5)));

  expect(appends.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(reads).toMatchObject([
    { value: [{ stream: streams[0] }] },
    { status: 'rejected' },
    { value: [{ stream: streams[2] }] },
  ]);
});

it('neither deadlocks nor forks when instances race over the same streams in opposite orders', async () => {
  const streams = Array.from({ length: 200 }, newStream);
  const logs = await Promise.all([open(), open(), open(), open()]);

  const results = await Promise.all(
    logs.flatMap((log, index) =>
      (index % 2 ? streams.toReversed() : streams).map((stream) => log.append(chain(stream, [1, 1]))),
    ),
  );

  expect(results.filter((result) => result !== 'conflict')).toHaveLength(streams.length);
});

it('reads by index with plans made while the log was empty', async () => {
  const url = await server.newDatabase();
  const log = await openEventLog(url);
  await queryOnce(url, 'analyze event_log.commits');
  for (let round = 0; round < 20; round++) {
    const streams = Array.from({ length: 100 }, newStream);
    await Promise.all([
      log.readAll(round * 100, 1),
      log.lastPosition(),
      ...streams.map((stream) => log.read(stream, 0, 5)),
    ]);
    await Promise.all(streams.map((stream) => log.append(chain(stream, [1]))));
  }
  await log.close();

  // A session reports its counts as it ends.
  await until(url, 'select from pg_stat_activity where datname = current_database() having count(*) = 1');
  const [counts] = await queryOnce(
    url,
    "select n_tup_ins::int as written, (seq_tup_read + idx_tup_fetch)::int as read from pg_stat_user_tables where relname = 'commits'",
  );
  expect(counts?.written).toBe(2_000);
  expect(counts?.read).toBeLessThan(200);
});

it('keeps its order, guards and grants through a dump and restore', async () => {
  const log = await open();
  await Promise.all(Array.from({ length: 20 }, () => log.append(chain(newStream(), [1, 2]))));
  const copyUrl = await server.newDatabase();
  const dump = execFileSync(postgresProgram('pg_dump'), ['--format=custom', ownerUrl], { maxBuffer: 2 ** 26 });
  execFileSync(postgresProgram('pg_restore'), ['--exit-on-error', '--dbname', copyUrl], { input: dump });

  const restored = await open(Object.assign(new URL(service.url), { pathname: new URL(copyUrl).pathname }).href);

  expect(await restored.readAll(0, 10_000)).toEqual(await log.readAll(0, 10_000));
  expect(await restored.append(chain(newStream(), [1]))).toBe((await log.lastPosition()) + 1);
  await expect(queryOnce(copyUrl, 'delete from event_log.commits')).rejects.toThrow('append-only');
});

it('loses no acknowledged commit in a crash, and carries on after it', async () => {
  const log = await open(`${service.url}?options=-csynchronous_commit%3Doff`);
  const commits = chain(newStream(), [1, 1]);
  await log.append(commits.slice(0, 1));

  await server.halt('crash');
  expect(await log.append(commits.slice(1)).catch(isOutage)).toBe(true);
  expect(await log.lastPosition().catch(isOutage)).toBe(true);
  await server.resume();

  await log.append(commits.slice(1));
  expect(await log.read(commits[0]!.stream, 0, 10)).toMatchObject(commits);
});
