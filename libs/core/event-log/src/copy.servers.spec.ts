import { anyPostgres } from '../../../../test/support/postgres.js';
import { EventStoreDouble } from '../test/eventstore-double.js';
import { contentOf, sampleLog } from '../test/sample-log.js';
import { copyLog, openEventLog } from './index.js';

it('keeps every byte and the order from SQLite to PostgreSQL to the EventStoreDB double and back', async () => {
  const [postgres, double] = await Promise.all([anyPostgres(), EventStoreDouble.start()]);
  const [first, last] = [await sampleLog(600), await sampleLog(0)];
  const [second, third] = [await openEventLog(await postgres.newDatabase()), await openEventLog(double.url)];
  try {
    await copyLog(first, second);
    double.faults.append.push('late');
    await expect(copyLog(second, third)).rejects.toThrow('timed out');
    expect(await copyLog(second, third)).toMatchObject({ verified: 600, copied: 599 });
    await copyLog(third, last);

    expect(await second.readAll(0, 1_000)).toEqual(await first.readAll(0, 1_000));
    for (const log of [third, last]) expect(await contentOf(log)).toEqual(await contentOf(first));
  } finally {
    await Promise.all([first, second, third, last].map((log) => log.close()));
    double.stop();
    await postgres.stop();
  }
});
