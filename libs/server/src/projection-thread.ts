import { parentPort, workerData } from 'node:worker_threads';
import { ProjectionRunner } from '#core/projections';
import { type Environment, Settings } from '#core/settings';
import { closeStores } from '#core/stores';
import { Clock } from '#core/time';
import { startLogging } from '#oversight/operations';
import { startOverStores } from './wait-for-stores.js';
import { openReadModels } from './read-models.js';

async function project(settings: Settings): Promise<void> {
  const stopping = new AbortController();
  startLogging(settings);
  const { stores, started } = await startOverStores(settings, openReadModels);
  // The only message asks the thread to stop. If it was sent during start-up, it has waited for this listener.
  parentPort?.once('message', () => stopping.abort());
  await new ProjectionRunner(started.models, stores.log, new Clock()).run(stopping.signal);
  parentPort?.close();
  await closeStores(stores);
}

void project(new Settings(workerData as Environment));
