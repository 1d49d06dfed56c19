import { sql } from 'kysely';
import { describeDatabaseContract, migrations, total } from '../test/database-contract.js';
import { type Database, isOutage, openSqlite } from './index.js';

describeDatabaseContract('SQLite', () => openSqlite(':memory:', 'synced'));

const fill = (db: Database) => db.insertMany('totals', [total('a'.repeat(200_000))]);

it.each([
  ['alone', fill],
  ['in a transaction', (db: Database) => db.transaction(fill)],
])('calls a write %s to a full database an outage, also when the error is wrapped', async (_, write) => {
  const db = openSqlite(':memory:', 'synced');
  await db.migrate('test', migrations);
  await sql`pragma max_page_count = 20`.execute(db.tables());

  const cause = await write(db).catch((error: unknown) => error);

  expect(isOutage(new Error('Could not project', { cause }))).toBe(true);
  await db.close();
});

it('calls a migration that lost its connection an outage, so that a starting process waits', () => {
  const cause = new Error('Postgres connection has been discarded');
  expect(isOutage(new Error('Could not migrate the checkpoints tables', { cause }))).toBe(true);
});

it.each([undefined, null, 'ECONNRESET', new TypeError('a bug')])('does not call %p an outage', (error) => {
  expect(isOutage(error)).toBe(false);
});
