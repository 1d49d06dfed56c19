import { sql } from 'kysely';
import { connectPostgres, isOutage, openPostgres } from '#core/database';
import { openEventLog, preparePostgresLog } from '#core/event-log';
import { describeDatabaseContract } from '../../libs/core/database/test/database-contract.js';
import { chain, describeLogContract, newStream } from '../../libs/core/event-log/test/log-contract.js';
import { Payer } from '../support/payer.js';
import { type PgBouncer, startPgBouncer } from '../support/pgbouncer.js';
import { type PrivatePostgres, queryOnce, startPostgres } from '../support/postgres.js';
import { startRedis } from '../support/redis.js';
import { scratchFolder } from '../support/scratch.js';
import { countersign, eventually, times } from '../support/service.js';
import { Cluster, environmentOf, listedPayments, via } from './cluster.js';

let postgres: PrivatePostgres;
let pooler: PgBouncer;
let logUrl: string;

beforeAll(async () => {
  postgres = await startPostgres();
  const url = await postgres.newDatabase();
  pooler = await startPgBouncer(url);
  logUrl = pooler.through(url);
});
afterAll(async () => {
  await pooler.stop();
  await postgres.stop();
});

const nameOf = (url: string) => new URL(url).pathname.slice(1);

describeLogContract('PostgreSQL behind PgBouncer', () => openEventLog(logUrl));

describeDatabaseContract('PostgreSQL behind PgBouncer', async () =>
  openPostgres(pooler.through(await postgres.newDatabase()), 'rebuildable'),
);

it('syncs the log and the vault in sessions that read models share, and leaves nothing in them', async () => {
  const direct = await postgres.newDatabase();
  await preparePostgresLog(direct, (await postgres.newRole(direct)).name);
  await queryOnce(
    direct,
    `alter database ${nameOf(direct)} set synchronous_commit = local;
     create table seen (sync text);
     create function note() returns trigger language plpgsql as $$
       begin insert into seen values (current_setting('synchronous_commit')); return null; end $$;
     create constraint trigger at_commit after insert on event_log.commits initially deferred
       for each row execute function note()`,
  );
  const url = pooler.through(direct);
  const [log, vault, models] = [await openEventLog(url), openPostgres(url, 'synced'), openPostgres(url, 'rebuildable')];
  const show = sql<{ synchronous_commit: string }>`show synchronous_commit`;
  await vault.migrate('test', {});

  for (let round = 0; round < 5; round++) {
    expect((await show.execute(models.tables())).rows).toEqual([{ synchronous_commit: 'off' }]);
    await log.append(chain(newStream(), [1]));
    expect((await show.execute(vault.tables())).rows).toEqual([{ synchronous_commit: 'on' }]);
    expect((await vault.transaction((db) => show.execute(db.tables()))).rows).toEqual([{ synchronous_commit: 'on' }]);
  }
  await Promise.all([log, vault, models].map((store) => store.close()));

  expect(await queryOnce(direct, 'select sync, count(*)::int from seen group by 1')).toEqual([
    { sync: 'on', count: 5 },
  ]);
  const leftovers = `select name from pg_settings where source = 'session' and name <> 'application_name'
    union all select name from pg_prepared_statements union all select locktype from pg_locks where locktype = 'advisory'`;
  expect((await times(8, () => queryOnce(url, leftovers))).flat()).toEqual([]);
});

it('keeps a read-only connection read-only, and usable after a refusal', async () => {
  const settings = { default_transaction_read_only: 'on' };
  const pool = await connectPostgres(logUrl, {
    durability: 'synced',
    maxConnections: 1,
    answerTimeoutMs: 9e3,
    settings,
  });
  await expect(pool.query('create table forbidden ()')).rejects.toThrow('read-only');
  const client = await pool.connect();
  await expect(client.query('select 1 / 0')).rejects.toThrow('division by zero');
  expect((await client.query('select 1 as one')).rows).toEqual([{ one: 1 }]);
  client.release();
  await pool.end();
});

it.each([
  ["default_transaction_isolation = 'serializable'", "default_transaction_isolation = 'read committed'"],
  ["statement_timeout = '8s'", 'statement_timeout = 0'],
])('names the pooler and the remedy when the database has %s', async (setting, remedy) => {
  const url = await postgres.newDatabase();
  await queryOnce(url, `alter database ${nameOf(url)} set ${setting}`);
  const opening = openEventLog(pooler.through(url));
  await expect(opening).rejects.toThrow(`PgBouncer, the event log's role needs ${remedy}`);
});

it('migrates, pays on two instances, archives, and outlasts a crash of the server', async () => {
  const [redis, archive] = [await startRedis(), scratchFolder()];
  const OWNER_URL = pooler.through(await postgres.newDatabase());
  const newRole = async () => (await postgres.newRole(OWNER_URL)).url;
  const env = { ...environmentOf(await newRole(), redis.url), ARCHIVE_DIR: archive.path };
  const privileged = { ...env, OWNER_URL, ARCHIVER_URL: await newRole(), ARCHIVE_AFTER_DAYS: '0' };
  const cluster = new Cluster(env);
  const log = () => openEventLog(cluster.env.EVENT_LOG_URL!);
  try {
    expect(await countersign(['migrate'], { env: privileged })).toMatchObject({ code: 0, stderr: '' });
    await cluster.init();
    const [one, other] = await Promise.all([cluster.start('serve'), cluster.start('api')]);
    await cluster.stock(one, other);
    const payer = await Payer.regular(one);
    const paid = await times(20, (index) => via(index % 2 ? one : other, payer).pay(101 + index));
    expect(paid.map(({ status }) => status)).toEqual(paid.map(() => 'executed'));
    expect(await countersign(['archive', 'run'], { env: privileged })).toMatchObject({ code: 0, stderr: '' });

    const reader = await log();
    await reader.lastPosition();
    await postgres.halt('crash');
    expect(await reader.lastPosition().catch(isOutage)).toBe(true);
    await reader.close();
    await postgres.resume();

    await eventually(() => one.call(undefined, 'GET /readyz'));
    const body = payer.body(200);
    await eventually(async () => expect((await payer.send(body, { key: 'after' })).body.status).toBe('executed'));
    expect(await eventually(() => listedPayments(payer))).toHaveLength(22);
    expect(await payer.charges()).toHaveLength(22);
  } finally {
    await cluster.destroy();
    await redis.stop();
    archive.remove();
  }
}, 120_000);
