import { Readable } from 'node:stream';
import { openSqlite } from '#core/database';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { Clock } from '#core/time';
import { sampleLog } from '../../../../core/event-log/test/sample-log.js';
import { dueWork } from './due-work.js';
import { paymentsProjection } from './payments-projection.js';

it('gives a job nothing from a half-built model', async () => {
  const [db, log] = [openSqlite(':memory:', 'rebuildable'), await sampleLog(5)];
  const models = new ReadModels(db, [paymentsProjection], log);
  await models.migrate();
  await db.insertMany('open_work', [{ id: 'pay_1', job: 'settlement', due_at: 0 }]);
  const due = () => Readable.from(dueWork(models, 'settlement', 1)).toArray();
  expect(await due()).toEqual([]);

  await new ProjectionRunner(models, log, new Clock()).step();
  expect(await due()).toEqual(['pay_1']);
  await Promise.all([db.close(), log.close()]);
});
