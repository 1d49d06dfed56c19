import { Logger } from '@nestjs/common';
import { openSqlite } from '#core/database';
import { copyLog, type EventLog, openEventLog } from '#core/event-log';
import { Clock } from '#core/time';
import { EventStoreDouble } from '../../event-log/test/eventstore-double.js';
import { sampleLog } from '../../event-log/test/sample-log.js';
import type { Projection } from './projection.js';
import { ProjectionRunner } from './projection-runner.js';
import { ReadModels } from './read-models.js';

Logger.overrideLogger(false);

it('rebuilds read models whose checkpoint is no position in the log they were moved to', async () => {
  const db = openSqlite(':memory:', 'rebuildable');
  const double = await EventStoreDouble.start();
  const [from, to] = [await sampleLog(5), await openEventLog(double.url)];
  const apply = jest.fn(() => Promise.resolve());
  const projection: Projection = { name: 'counted', version: '1', tables: [], migrations: {}, apply };

  async function follow(log: EventLog, now: number) {
    const models = new ReadModels(db, [projection], log);
    await models.migrate();
    const runner = new ProjectionRunner(models, log, Object.assign(new Clock(), { now: () => now }));
    return [await runner.step(), await runner.step()];
  }

  try {
    expect(await follow(from, 0)).toEqual([5, 0]);
    await copyLog(from, to);
    expect(await follow(to, 60_000)).toEqual([0, 5]);
  } finally {
    await Promise.all([db.close(), from.close(), to.close()]);
    double.stop();
  }
});
