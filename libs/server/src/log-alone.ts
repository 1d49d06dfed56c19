import type { EventLog } from '#core/event-log';
import { Features } from '#core/features';
import type { Settings } from '#core/settings';
import { openLog } from '#core/stores';
import { FEATURES } from './features.js';

/** For work that only reads the log. It starts no service and opens no vault, so it needs no key and writes nothing. */
export async function withLog<Result>(
  settings: Settings,
  work: (log: EventLog, features: Features) => Promise<Result>,
): Promise<Result> {
  const log = await openLog(settings);
  return work(log, FEATURES).finally(() => log.close());
}
