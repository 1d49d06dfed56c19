import { sql } from 'kysely';
import { openSqlite } from '#database';
import { Clock } from '#time';
import { sampleLog } from '../../../event-log/test/sample-log.js';
import { ERA_COMMITS, matching } from './eras.js';
import type { Projection } from './projection.js';
import { ProjectionRunner } from './projection-runner.js';
import { ReadModels } from './read-models.js';

const seen: Projection = {
  name: 'seen',
  version: '1',
  tables: ['seen'],
  migrations: {
    async '001'(db) {
      await sql`create table seen (position integer primary key, era integer, owner text, status text)`.execute(
        db.tables(),
      );
      await sql`create index by_owner on seen (era, owner, position)`.execute(db.tables());
      await sql`create index by_status on seen (status, position)`.execute(db.tables());
    },
  },
  apply: (db, commits, era) =>
    db.insertMany(
      'seen',
      commits.map(({ stored: { position } }) => ({ position, era, owner: `o${position % 2}`, status: 'open' })),
    ),
};

it('counts commits into eras, finds rows in every one by their own index, and starts again with a rebuild', async () => {
  const [db, log] = [openSqlite(':memory:', 'rebuildable'), await sampleLog(5)];
  const models = new ReadModels(db, [seen], log);
  await models.migrate();
  const runner = new ProjectionRunner(models, log, new Clock());
  const rows = async (query: ReturnType<typeof sql>) => (await query.execute(db.tables())).rows;

  await sql`update checkpoints set commits = ${3 * ERA_COMMITS}`.execute(db.tables());
  await runner.step();
  expect(await models.checkpoints()).toMatchObject([{ commits: 3 * ERA_COMMITS + 5 }]);
  await db.insertMany('seen', [
    { position: -2, era: 0, owner: 'o0', status: 'open' },
    { position: -1, era: 0, owner: 'o0', status: 'closed' },
  ]);
  const wanted = matching('seen', { owner: 'o0' }, { status: 'open', position: undefined });
  const query = sql`select position, era from seen where ${wanted} order by position`;
  expect(await rows(query)).toEqual([
    { position: -2, era: 0 },
    { position: 2, era: 3 },
    { position: 4, era: 3 },
  ]);
  expect(JSON.stringify(await rows(sql`explain query plan ${query}`))).toContain('by_owner (era=? AND owner=?)');
  expect(await rows(sql`select 1 from seen where ${matching('seen', { owner: undefined })}`)).toHaveLength(7);

  await runner.rebuild([seen]);
  expect(await rows(sql`select distinct era from seen`)).toEqual([{ era: 0 }]);
  await Promise.all([db.close(), log.close()]);
});
