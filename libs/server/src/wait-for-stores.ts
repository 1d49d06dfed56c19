import { Logger } from '@nestjs/common';
import { isOutage } from '#core/database';
import type { Settings } from '#core/settings';
import { closeStores, openStores, type Stores } from '#core/stores';
import { pause } from '#core/time';

const WAIT_FOR_STORES_MS = 60_000;
const RETRY_EVERY_MS = 1_000;

/** Opens the stores and starts something over them. In a cluster it waits for servers that are not up yet. */
export async function startOverStores<Started>(
  settings: Settings,
  start: (stores: Stores) => Promise<Started>,
): Promise<{ stores: Stores; started: Started }> {
  const waitMs = settings.values.EVENT_LOG_URL === undefined ? 0 : WAIT_FOR_STORES_MS;
  for (const deadline = performance.now() + waitMs; ;) {
    let stores: Stores | undefined;
    try {
      stores = await openStores(settings, { offThread: true });
      return { stores, started: await start(stores) };
    } catch (error) {
      if (stores) await closeStores(stores);
      const isOwnAddress = (error as NodeJS.ErrnoException).syscall === 'listen';
      if (!isOutage(error) || isOwnAddress || performance.now() >= deadline) throw error;
      new Logger('Process').warn('Waiting for the event log and the database', error);
      await pause(RETRY_EVERY_MS);
    }
  }
}
