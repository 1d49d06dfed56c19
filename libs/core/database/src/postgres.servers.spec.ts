import { sql } from 'kysely';
import { type PrivatePostgres, queryOnce, startPostgres } from '../../../../test/support/postgres.js';
import { describeDatabaseContract, lookUp, migrations, total } from '../test/database-contract.js';
import { connectPostgres, type Database, type Durability, isOutage, openPostgres } from './index.js';

let server: PrivatePostgres;
const opened: Database[] = [];

beforeAll(async () => {
  server = await startPostgres();
});
afterEach(() => Promise.all(opened.splice(0).map((db) => db.close())));
afterAll(() => server.stop());

function open(url: string, durability: Durability = 'rebuildable') {
  const db = openPostgres(url, durability);
  opened.push(db);
  return db;
}

async function migrated(durability?: Durability) {
  const db = open(await server.newDatabase(), durability);
  await db.migrate('test', migrations);
  return db;
}

const run = async (db: Database, text: string) => (await sql.raw(text).execute(db.tables())).rows;

describeDatabaseContract('PostgreSQL with an English locale', async () =>
  openPostgres(await server.newDatabase("template template0 locale_provider icu icu_locale 'en-US'"), 'rebuildable'),
);

it('syncs commits whatever the URL asks for, unless the data is rebuildable', async () => {
  const url = await server.newDatabase();
  const setting = (asked: string, durability: Durability) =>
    run(open(`${url}?options=-csynchronous_commit%3D${asked}`, durability), 'show synchronous_commit');

  expect(await setting('off', 'synced')).toEqual([{ synchronous_commit: 'on' }]);
  expect(await setting('remote_apply', 'synced')).toEqual([{ synchronous_commit: 'remote_apply' }]);
  expect(await setting('on', 'rebuildable')).toEqual([{ synchronous_commit: 'off' }]);
});

it('refuses a database that cannot hold every character', async () => {
  const db = open(await server.newDatabase("template template0 encoding 'LATIN1'"));
  await expect(run(db, 'select 1')).rejects.toThrow('UTF8');
});

it('refuses to round a number', async () => {
  await expect(run(open(await server.newDatabase()), 'select 9007199254740993')).rejects.toThrow('too large');
});

it('migrates once when instances start together', async () => {
  const url = await server.newDatabase();
  const once: typeof migrations = {
    ...migrations,
    async '002'(db) {
      await db.insertMany('totals', [total('a')]);
    },
  };

  await Promise.all(
    Array.from({ length: 6 }, () => open(url)).flatMap((db) => [db.migrate('one', once), db.migrate('two', {})]),
  );

  expect(await queryOnce(url, 'select name from one_migrations order by 1')).toEqual([
    { name: '001' },
    { name: '002' },
  ]);
});

it('joins a list by index with a statement that was prepared while the table was empty', async () => {
  const db = await migrated();
  await run(db, 'analyze totals');
  const keys = Array.from({ length: 50 }, (_, index): [string, number] => [`user${index}`, 1]);

  await db.transaction(async (inner) => {
    const rowsRead = async () => {
      const text = "select seq_tup_read + idx_tup_fetch as n from pg_stat_xact_user_tables where relname = 'totals'";
      return ((await run(inner, text)) as [{ n: number }])[0].n;
    };
    for (let round = 0; round < 10; round++) await lookUp(inner, keys);
    await inner.insertMany(
      'totals',
      Array.from({ length: 5_000 }, (_, index) => total(`user${index}`)),
    );
    const before = await rowsRead();

    expect(await lookUp(inner, keys)).toHaveLength(50);
    expect((await rowsRead()) - before).toBe(50);
    expect(await run(inner, 'select count(*) from pg_prepared_statements')).toEqual([{ count: 2 }]);
  });
});

it('recovers when a migration changes what a prepared statement returns', async () => {
  const db = await migrated();
  await lookUp(db, []);
  await run(db, 'alter table totals add column extra text');

  await expect(lookUp(db, [])).rejects.toThrow('cached plan');
  expect(await lookUp(db, [])).toEqual([]);
});

it('does not deadlock when writers name the same rows in opposite orders', async () => {
  const db = await migrated();
  const rows = Array.from({ length: 3_000 }, (_, day) => total('a', day));
  const add = (list: typeof rows) => db.insertMany('totals', list, { key: ['owner', 'day'], add: ['amount'] });

  await Promise.all([rows, rows.toReversed(), rows, rows.toReversed()].map(add));

  expect(await run(db, 'select sum(amount) from totals')).toEqual([{ sum: 12_000 }]);
});

it('reports a crash as an outage, in and out of a transaction, and then carries on', async () => {
  const db = await migrated('synced');
  await Promise.all([db.insertMany('totals', [total('a')]), db.insertMany('totals', [total('b')])]);

  const interrupted = db.transaction(async (inner) => {
    await inner.insertMany('totals', [total('lost')]);
    await server.halt('crash');
  });

  expect(await interrupted.catch(isOutage)).toBe(true);
  expect(await run(db, 'select 1').catch(isOutage)).toBe(true);
  expect(await db.migrate('test', migrations).catch(isOutage)).toBe(true);
  await server.resume();
  expect(await run(db, 'select owner from totals order by 1')).toEqual([{ owner: 'a' }, { owner: 'b' }]);
});

it.each([
  ['the server', 60_000, 50],
  ['our own timer', 1_000, 0],
])('calls a statement that %s gives up on an outage', async (_, answerTimeoutMs, statementTimeout) => {
  const pool = await connectPostgres(await server.newDatabase(), {
    durability: 'synced',
    maxConnections: 1,
    answerTimeoutMs,
    settings: { statement_timeout: statementTimeout },
  });

  expect(await pool.query('select pg_sleep(30)').catch(isOutage)).toBe(true);
  await pool.end();
});
