import { parentPort, workerData } from 'node:worker_threads';
import type { Offer } from '#core/ledger';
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
  // Until there is a listener, messages wait.
  parentPort?.on('message', (message: Offer | 'stop') =>
    message === 'stop' ? stopping.abort() : started.index.accept(message),
  );
  await new ProjectionRunner(started.models, stores.log, new Clock()).run(stopping.signal);
  parentPort?.close();
  await closeStores(stores);
}

void project(new Settings(workerData as Environment));
