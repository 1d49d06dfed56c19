import { openEventLog } from '#core/event-log';
import { Settings } from '#core/settings';
import { EventStoreDouble } from '../../../core/event-log/test/eventstore-double.js';
import { archivingEnvironment, tiered } from './archiving.js';
import { retentionEnvironment } from './retention-periods.js';

it.each([
  ['KEEP_PAYMENT_RECORDS_YEARS', ['4', '0', '4.99', '-5', '5y', ' '], 'at least 5'],
  ['KEEP_ACCESS_RECORDS_DAYS', ['0', '1e3', 'never'], 'at least 1'],
  ['ARCHIVE_AFTER_DAYS', ['-1', '0.5', ' '], 'whole number of days'],
])('refuses a wrong %s', (name, values, fault) => {
  for (const value of values) {
    const settings = new Settings({ [name]: value });
    expect(() => [settings.parse(retentionEnvironment), settings.parse(archivingEnvironment)]).toThrow(
      new RegExp(`^${name} .*${fault}`),
    );
  }
});

it('says that a log in EventStoreDB is not archived', async () => {
  const double = await EventStoreDouble.start();
  const log = await openEventLog(double.url);
  try {
    expect(() => tiered(log)).toThrow('every commit stays there');
  } finally {
    await log.close();
    double.stop();
  }
});
