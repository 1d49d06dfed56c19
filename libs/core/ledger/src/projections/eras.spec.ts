import { sql } from 'kysely';
import { openSqlite } from '#core/database';
import { Clock } from '#core/time';
import { sampleLog } from '../../../event-log/test/sample-log.js';
import { ERA_COMMITS, matching, rowsWith, slotOf } from './eras.js';
import type { Projection } from './projection.js';
import { ProjectionRunner } from './projection-runner.js';
import { ReadModels } from './read-models.js';

const row = (position: number, era: number, owner: string, status = 'open') => ({
  position,
  owner_slot: slotOf(era, owner),
  owner,
  status,
});
const ERA = sql`owner_slot >> 32 as era`;

const seen: Projection = {
  name: 'seen',
  version: '1',
  tables: ['seen'],
  migrations: {
    async '001'(db) {
      await sql`create table seen (position integer primary key, owner_slot integer, owner text, status text)`.execute(
        db.tables(),
      );
      await sql`create index by_owner on seen (owner_slot, position)`.execute(db.tables());
      await sql`create index by_status on seen (status, position)`.execute(db.tables());
    },
  },
  apply: (db, commits, era) =>
    db.insertMany(
      'seen',
      commits.map(({ stored: { position } }) => row(position, era, `o${position % 2}`)),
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
    row(-4, 1, 'plumless'),
    row(-3, 1, 'buckeroo'),
    row(-2, 0, 'o0'),
    row(-1, 0, 'o0', 'closed'),
  ]);
  const wanted = matching({ owner: 'o0' }, { status: 'open', position: undefined });
  const query = sql`select position, ${ERA} from seen where ${wanted} order by position`;
  expect(await rows(query)).toEqual([
    { position: -2, era: 0 },
    { position: 2, era: 3 },
    { position: 4, era: 3 },
  ]);
  expect(JSON.stringify(await rows(sql`explain query plan ${query}`))).toContain('by_owner (owner_slot=?)');
  expect(await rows(sql`select 1 from seen where ${matching({ owner: undefined })}`)).toHaveLength(9);

  // These two have one checksum.
  expect(await rows(sql`select position from seen where ${matching({ owner: 'plumless' })}`)).toEqual([
    { position: -4 },
  ]);
  const listed = sql`select position from ${rowsWith(db, 'seen', 'owner', ['buckeroo', 'o0'])} order by position`;
  expect(await rows(listed)).toEqual([-3, -2, -1, 2, 4].map((position) => ({ position })));
  expect(JSON.stringify(await rows(sql`explain query plan ${listed}`))).toContain('by_owner (owner_slot=?)');

  await runner.rebuild([seen]);
  expect(await rows(sql`select distinct ${ERA} from seen`)).toEqual([{ era: 0 }]);
  await Promise.all([db.close(), log.close()]);
});
