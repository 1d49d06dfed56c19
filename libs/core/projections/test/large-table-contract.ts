import { type RawBuilder, sql } from 'kysely';
import type { Database, Migrations } from '#core/database';
import type { EventLog } from '#core/event-log';
import { Clock } from '#core/time';
import { sampleLog } from '../../event-log/test/sample-log.js';
import { ERA_COMMITS, inserterFor, LargeTable } from '../src/large-table.js';
import { ProjectionRunner } from '../src/projection-runner.js';
import type { Projection } from '../src/projection.js';
import { ReadModels } from '../src/read-models.js';

const row = (position: number, owner: string | null, status = 'open') => ({ position, owner, status });

export const seenTable = new LargeTable<ReturnType<typeof row>>('seen', ['owner'], {
  owner: ({ status }) => status !== 'hidden',
});

export const SEEN_MIGRATIONS: Migrations = {
  async '001'(db) {
    await db.schema
      .createTable('seen')
      .addColumn('position', db.integer, (column) => column.primaryKey())
      .addColumn('owner_slot', db.integer)
      .addColumn('owner', 'text')
      .addColumn('status', 'text')
      .execute();
    await db.schema.createIndex('by_owner').on('seen').columns(['owner_slot', 'position']).execute();
    await db.schema.createIndex('by_status').on('seen').columns(['status', 'position']).execute();
  },
};

const seen: Projection = {
  name: 'seen',
  version: '1',
  tables: ['seen'],
  migrations: SEEN_MIGRATIONS,
  apply: (_, commits, insert) =>
    insert(
      seenTable,
      commits.map(({ stored: { position } }) => row(position, `o${position % 2}`)),
    ),
};

export function describeLargeTable(open: () => Database | Promise<Database>) {
  describe('a large table', () => {
    let db: Database;
    let log: EventLog;
    const rows = async (query: RawBuilder<unknown>) => (await query.execute(db.tables())).rows;
    const era = sql`owner_slot >> 32 as era`;

    /** The projection has counted `before` commits already. */
    async function follow(commits: number, before: number) {
      [db, log] = [await open(), await sampleLog(commits)];
      const models = new ReadModels(db, [seen], log);
      await models.migrate();
      await sql`update checkpoints set commits = ${before}`.execute(db.tables());
      return { models, runner: new ProjectionRunner(models, log, Object.assign(new Clock(), { now: () => 0 })) };
    }
    afterEach(() => Promise.all([db.close(), log.close()]));

    it('counts commits into eras, finds rows in every one, and starts again with a rebuild', async () => {
      const { models, runner } = await follow(5, 3 * ERA_COMMITS);
      await runner.step();
      expect(await models.checkpoints()).toMatchObject([{ commits: 3 * ERA_COMMITS + 5 }]);
      await inserterFor(db, 1)(seenTable, [row(-4, 'plumless'), row(-3, 'buckeroo')]);
      await inserterFor(db, 0)(seenTable, [row(-2, 'o0'), row(-1, 'o0', 'closed')]);

      const wanted = seenTable.matching({ owner: 'o0', status: 'open', position: undefined });
      expect(await rows(sql`select position, ${era} from seen where ${wanted} order by position`)).toEqual([
        { position: -2, era: 0 },
        { position: 2, era: 3 },
        { position: 4, era: 3 },
      ]);
      expect(await rows(sql`select 1 from seen where ${seenTable.matching({ owner: undefined })}`)).toHaveLength(9);

      // "plumless" and "buckeroo" have the same checksum.
      const one = seenTable.matching({ owner: 'plumless' });
      expect(await rows(sql`select position from seen where ${one}`)).toEqual([{ position: -4 }]);
      const listed = seenTable.rowsWith(db, 'owner', ['buckeroo', 'o0']);
      expect(await rows(sql`select position from ${listed} order by position`)).toEqual(
        [-3, -2, -1, 2, 4].map((position) => ({ position })),
      );

      await runner.rebuild([seen]);
      expect(await rows(sql`select distinct ${era} from seen`)).toEqual([{ era: 0 }]);
    });

    it("ends a batch with the page that crosses an era's boundary, and finds the rows on both sides", async () => {
      const { runner } = await follow(1_200, ERA_COMMITS - 600);

      expect([await runner.step(), await runner.step()]).toEqual([1_000, 200]);
      const odd = seenTable.matching({ owner: 'o1' });
      expect(await rows(sql`select ${era}, count(*) as found from seen where ${odd} group by 1 order by 1`)).toEqual([
        { era: 0, found: 500 },
        { era: 1, found: 100 },
      ]);
    });

    it('keeps rows out of the index that have no value, or are never searched by it', async () => {
      await follow(0, 0);
      await inserterFor(db, 0)(seenTable, [row(1, null), row(2, 'o0', 'hidden'), row(3, 'o0')]);

      expect(await rows(sql`select position from seen where owner_slot is not null`)).toEqual([{ position: 3 }]);
    });
  });
}
