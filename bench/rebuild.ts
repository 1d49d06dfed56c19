// Events a second when every read model is rebuilt from an embedded log of automatic payments.
import { parseArgs } from 'node:util';
import { SqliteLog } from '#core/event-log';
import { measure, startCountersign } from './support/contenders.js';
import { millisecondsOf } from './support/figures.js';

const PAGE_COMMITS = 10_000;

// With fifty payments each, every user's stream is also folded for its snapshots.
const { values: options } = parseArgs({
  options: { payments: { type: 'string', default: '100000' }, users: { type: 'string', default: '2000' } },
});

async function countEvents(file: string): Promise<number> {
  const log = new SqliteLog(file);
  let events = 0;
  for (let page = await log.readAll(0, PAGE_COMMITS); page.length > 0;) {
    for (const { eventCount } of page) events += eventCount;
    page = await log.readAll(page.at(-1)?.position ?? Infinity, PAGE_COMMITS);
  }
  await log.close();
  return events;
}

const contender = await startCountersign('embedded', {}, Number(options.users));
try {
  const { service } = contender;
  let payments = 0;
  while (payments < Number(options.payments)) payments += (await measure(contender, 5)).executed;
  await service.stop();
  const events = await countEvents(`${service.data}/log.db`);
  const ms = await millisecondsOf(async () => {
    const { code, stderr } = await service.cli('projections', 'rebuild');
    if (code !== 0) throw new Error(stderr);
  });
  await service.start();
  await contender.audit(payments);
  console.log(`${events} events in ${(ms / 1_000).toFixed(1)} s: ${Math.round(events / (ms / 1_000))} a second`);
} finally {
  await contender.stop();
}
