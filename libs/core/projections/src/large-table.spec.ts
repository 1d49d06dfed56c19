import { sql } from 'kysely';
import { openSqlite } from '#core/database';
import { describeLargeTable, SEEN_MIGRATIONS, seenTable } from '../test/large-table-contract.js';
import { checkpointMigrations } from './checkpoints.js';

describeLargeTable(() => openSqlite(':memory:', 'rebuildable'));

it('is searched by the index of the first criterion', async () => {
  const db = openSqlite(':memory:', 'rebuildable');
  await db.migrate('checkpoints', checkpointMigrations);
  await db.migrate('seen', SEEN_MIGRATIONS);
  const sources = [
    sql`seen where ${seenTable.matching({ owner: 'o0', status: 'open' })}`,
    seenTable.rowsWith(db, 'owner', ['buckeroo', 'o0']),
  ];

  for (const source of sources) {
    const { rows } = await sql`explain query plan select position from ${source} order by position`.execute(
      db.tables(),
    );
    expect(JSON.stringify(rows)).toContain('by_owner (owner_slot=?)');
  }
  await db.close();
});
