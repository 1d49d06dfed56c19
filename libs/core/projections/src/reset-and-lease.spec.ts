import { Logger } from '@nestjs/common';
import { sql } from 'kysely';
import { type Database, openSqlite } from '#core/database';
import type { EventLog } from '#core/event-log';
import { Clock } from '#core/time';
import { sampleLog } from '../../event-log/test/sample-log.js';
import type { Projection } from './projection.js';
import { ProjectionRunner } from './projection-runner.js';
import { ReadModels } from './read-models.js';

Logger.overrideLogger(false);

const seen: Projection = {
  name: 'seen',
  version: '1',
  tables: ['seen', 'more', 'most'],
  migrations: {
    async '001'(db) {
      for (const table of seen.tables)
        await db.schema
          .createTable(table)
          .addColumn('position', db.integer, (column) => column.primaryKey())
          .execute();
    },
  },
  apply: (db, commits) =>
    db.insertMany(
      'seen',
      commits.map(({ stored }) => ({ position: stored.position })),
    ),
};

let db: Database;
let log: EventLog;
let models: ReadModels;

const runnerAt = (now: number) => new ProjectionRunner(models, log, Object.assign(new Clock(), { now: () => now }));
const rows = async () =>
  (
    await sql<{
      n: number;
    }>`select count(*) as n from (select * from seen union all select * from more union all select * from most)`.execute(
      db.tables(),
    )
  ).rows[0]!.n;
const leaseUntil = (time: number) =>
  sql`update checkpoints set owner = 'another', lease_until = ${time}`.execute(db.tables());

beforeEach(async () => {
  [db, log] = [openSqlite(':memory:', 'rebuildable'), await sampleLog(5)];
  models = new ReadModels(db, [seen], log);
  await models.migrate();
});
afterEach(() => Promise.all([db.close(), log.close()]));

it('empties a large model in steps, which any runner finishes, and serves no query meanwhile', async () => {
  await runnerAt(0).step();
  const many = Array.from({ length: 50_001 }, (_, index) => ({ position: 100 + index }));
  for (const table of seen.tables) await db.insertMany(table, many);
  await models.reset(seen);
  expect(await rows()).toBe(100_002);
  await expect(models.fresh(seen)).rejects.toMatchObject({ code: 'read_model_rebuilding' });
  expect(await models.status()).toEqual([{ name: 'seen', position: 0, rebuilding: true }]);

  const successor = runnerAt(0);
  expect([await successor.step(), await successor.step(), await successor.step()]).toEqual([0, 0, 5]);
  // As from a process that stalled while it was emptying.
  await models.emptyMore(seen);
  expect(await rows()).toBe(5);
  await expect(models.fresh(seen)).resolves.toBe(db);
});

it('does not wait out a lease taken by a clock that ran an hour ahead', async () => {
  await leaseUntil(3_600_000);
  expect(await runnerAt(0).step()).toBe(5);
});

it('gives up its leases when it is done', async () => {
  await runnerAt(0).rebuild([seen]);
  expect(await models.checkpoints()).toMatchObject([{ position: 5, lease_until: 0 }]);
});
