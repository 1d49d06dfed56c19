import { deploymentSlice } from '#directory';
import { type EventLog, streamPages } from '#event-log';
import { CheckedClock, parseCommit } from '#ledger';
import type { Clock } from '#time';
import type { Settings } from './settings.js';
import type { Stores } from './stores.js';

/** The clock of every service. It has been compared with the database's before anything can be written. */
export async function openClock({ log, vault }: Stores, { values }: Settings, own: Clock): Promise<CheckedClock> {
  if (values.CLOCK_CHECK === 'off') return new CheckedClock(own);
  const clock = new CheckedClock(own, { databaseTime: () => vault.time(), createdAt: await creationTime(log) });
  await clock.check();
  return clock;
}

/** The deployment's stream has a later commit only if that time has been corrected. */
async function creationTime(log: EventLog): Promise<number | undefined> {
  let at: number | undefined;
  for await (const page of streamPages(log, deploymentSlice.streams))
    for (const stored of page) at = parseCommit(stored).context.at;
  return at;
}
