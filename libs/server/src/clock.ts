import { deploymentSlice } from '#context/directory';
import { type EventLog, isArchiveFault, streamPages } from '#core/event-log';
import { CheckedClock, parseCommit } from '#core/ledger';
import type { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import type { Clock } from '#core/time';

/** Opens the clock that every service uses, and compares it with the database's before anything can be written. */
export async function openClock({ log, vault }: Stores, { values }: Settings, own: Clock): Promise<CheckedClock> {
  if (values.CLOCK_CHECK === 'off') return new CheckedClock(own);
  const createdAt = await creationTime(log).catch((error: unknown) => {
    // A process has to start without the archive.
    if (isArchiveFault(error)) return undefined;
    throw error;
  });
  const clock = new CheckedClock(own, { databaseTime: () => vault.time(), createdAt });
  await clock.check();
  return clock;
}

/** The time of the deployment stream's last commit, which is its first unless a clock correction has followed. */
async function creationTime(log: EventLog): Promise<number | undefined> {
  let at: number | undefined;
  for await (const page of streamPages(log, deploymentSlice.streams))
    for (const stored of page) at = parseCommit(stored).context.at;
  return at;
}
