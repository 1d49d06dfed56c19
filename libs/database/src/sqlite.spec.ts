import { sql } from 'kysely';
import { describeDatabaseContract, migrations, total } from '../test/database-contract.js';
import { isOutage, openSqlite } from './index.js';

describeDatabaseContract('SQLite', () => openSqlite(':memory:', 'synced'));

it('calls a full database an outage, also when the error is wrapped', async () => {
  const db = openSqlite(':memory:', 'synced');
  await db.migrate('test', migrations);
  await sql`pragma max_page_count = 20`.execute(db.tables());

  const cause = await db.insertMany('totals', [total('a'.repeat(200_000))]).catch((error: unknown) => error);

  expect(isOutage(new Error('Could not project', { cause }))).toBe(true);
  await db.close();
});

it.each([undefined, null, 'ECONNRESET', new TypeError('a bug')])('does not call %p an outage', (error) => {
  expect(isOutage(error)).toBe(false);
});
