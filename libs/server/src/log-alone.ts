import type { EventLog } from '#event-log';
import type { Slice } from '#ledger';
import { registered } from './registry.js';
import type { Settings } from './settings.js';
import { openLog } from './stores.js';

/** For work that only reads the log. It starts no service and opens no vault, so it needs no key and writes nothing. */
export async function withLog<Result>(
  settings: Settings,
  work: (log: EventLog, slices: readonly Slice[]) => Promise<Result>,
): Promise<Result> {
  const log = await openLog(settings);
  return work(log, registered('slices')).finally(() => log.close());
}
