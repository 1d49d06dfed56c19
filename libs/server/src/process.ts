import { setFlagsFromString } from 'node:v8';
import { setMaxListeners } from 'node:events';
import { type INestApplicationContext, Logger } from '@nestjs/common';
import { LossWatch, startLogging } from '#oversight/operations';
import { TieredLog } from '#core/event-log';
import type { Settings } from '#core/settings';
import { closeStores, type Stores } from '#core/stores';
import { announceProviders, Providers } from '#spending/providers';
import { type Duties, runBackground } from './background.js';
import { startOverStores } from './wait-for-stores.js';

/** Below the 30 seconds after which orchestrators kill a process. What is still open then is left to recovery. */
const SHUTDOWN_WITHIN_MS = 25_000;

const COLLECTOR_FLAGS = [
  // Little survives a scavenge here, so helper threads cost more to wake than they save, on cores that have other work.
  '--no-parallel-scavenge',
  // Objects of requests in flight look long-lived. Made in the old generation, they keep all that they touch alive.
  '--no-allocation-site-pretenuring',
  // On a machine with much memory, the heap would otherwise grow to four times what is live.
  '--heap-growing-percent=40',
];

export interface Started {
  readonly app: INestApplicationContext;
  onReady(): void;
  /** Stops taking requests, and resolves when those in progress have been answered. */
  drain(): Promise<unknown>;
}

/** Runs a long-lived process: start, work until SIGINT or SIGTERM, finish what is in progress, close. */
export async function runProcess(
  settings: Settings,
  duties: Duties,
  start: (stores: Stores) => Promise<Started>,
): Promise<void> {
  for (const flag of COLLECTOR_FLAGS) setFlagsFromString(flag);
  startLogging(settings);
  const logger = new Logger('Process');
  const { stores, started } = await startOverStores(settings, (opened) =>
    requireArchiveSetting(opened).then(() => start(opened)),
  );
  const stopping = new AbortController();
  // Every job listens to this signal, which is more than Node's default limit.
  setMaxListeners(0, stopping.signal);
  try {
    const told = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    // Look for lost commits before any job runs. If this fails, the watch reports it and keeps trying.
    await started.app
      .get(LossWatch)
      .check()
      .catch(() => undefined);
    const background = runBackground(started.app, duties, stopping.signal);
    announceProviders(started.app.get(Providers));
    started.onReady();
    // If a duty has died, `background` rejects again below. Until the port is closed, the process could not exit.
    await Promise.race([told, background]).catch((error: unknown) => logger.error('A duty has died', error));

    logger.log('Shutting down');
    setTimeout(() => {
      logger.error('Shutdown took too long');
      process.exit(1);
    }, SHUTDOWN_WITHIN_MS).unref();
    await started.drain();
    stopping.abort();
    await background.finally(() => started.app.close());
  } finally {
    stopping.abort();
    await closeStores(stores);
  }
}

/** A process can start on fallback states, but a forgotten setting is better found at once than by a user. */
export async function requireArchiveSetting({ log }: Stores): Promise<void> {
  if (log instanceof TieredLog) await log.cold.requireConfigured();
}
