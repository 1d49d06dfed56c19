import { setFlagsFromString } from 'node:v8';
import { setMaxListeners } from 'node:events';
import { type INestApplicationContext, Logger } from '@nestjs/common';
import { isOutage } from '#core/database';
import { LossWatch } from '#oversight/operations';
import { TieredLog } from '#core/event-log';
import { Refusal, unavailable } from '#core/refusal';
import type { Settings } from '#core/settings';
import { closeStores, type Stores, withStores } from '#core/stores';
import { announceProviders, Providers } from '#spending/providers';
import { type Duties, runBackground } from './background.js';
import { startLogging } from './logging.js';
import { startOverStores } from './patience.js';
import { createServices } from './server.module.js';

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

/** The life of a long-running process: start, work until SIGINT or SIGTERM, finish what is in progress, close. */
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
  // Every job listens to it.
  setMaxListeners(0, stopping.signal);
  try {
    const told = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    // Before any job runs. If it fails, the watch reports that and keeps trying.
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
async function requireArchiveSetting({ log }: Stores): Promise<void> {
  if (log instanceof TieredLog) await log.cold.requireConfigured();
}

/** For a command that does one thing and exits. One that only `stops` things runs even without the archive's settings. */
export function withServices<Result>(
  settings: Settings,
  work: (services: INestApplicationContext) => Promise<Result>,
  { create = false, stops = false }: { create?: boolean; stops?: boolean } = {},
): Promise<Result> {
  startLogging(settings);
  const serve = async (stores: Stores): Promise<Result> => {
    if (!stops) await requireArchiveSetting(stores);
    const services = await createServices(stores, settings);
    return work(services).finally(() => services.close());
  };
  return withStores(settings, serve, { create }).catch((error: unknown) => {
    if (error instanceof Refusal || !isOutage(error)) throw error;
    const message =
      'A database is unreachable, read-only or full, so the command did not finish. Repair that, and run it again.';
    throw unavailable('storage_unavailable', message, error);
  });
}
