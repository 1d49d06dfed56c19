import type { INestApplicationContext } from '@nestjs/common';
import { isOutage } from '#core/database';
import type { EventLog } from '#core/event-log';
import { Features } from '#core/features';
import { Refusal, unavailable } from '#core/refusal';
import type { Settings } from '#core/settings';
import { migrateDurableStores, openLog, prepareRoles, type Stores, withStores } from '#core/stores';
import { startLogging } from '#oversight/operations';
import { archivingEnvironment } from '#oversight/retention';
import { FEATURES } from './features.js';
import { requireArchiveSetting } from './process.js';
import { openReadModels } from './read-models.js';
import { createServices } from './server.module.js';

/** Opens the log for work that only reads it. It starts no service and opens no vault, so it needs no key and writes nothing. */
export async function withLog<Result>(
  settings: Settings,
  work: (log: EventLog, features: Features) => Promise<Result>,
): Promise<Result> {
  const log = await openLog(settings);
  return work(log, FEATURES).finally(() => log.close());
}

/** Starts the services for one CLI command. A command that only `stops` things runs even without the archive's settings. */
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

/** Brings every schema up to date, without the master key. Returns the role that it confined to appending, if any. */
export async function migrate(settings: Settings): Promise<string | undefined> {
  const confined = await prepareRoles(settings, settings.parse(archivingEnvironment).ARCHIVER_URL);
  await withStores(settings, async (stores) => {
    await migrateDurableStores(stores, FEATURES);
    await openReadModels(stores);
  });
  return confined;
}
