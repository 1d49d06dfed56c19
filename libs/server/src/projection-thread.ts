import { parentPort, workerData } from 'node:worker_threads';
import { ProjectionRunner } from '#ledger';
import { Clock } from '#time';
import { startLogging } from './logging.js';
import { startOverStores } from './patience.js';
import { openReadModels } from './projecting.js';
import { type Environment, Settings } from './settings.js';
import { closeStores } from './stores.js';

async function project(settings: Settings): Promise<void> {
  const stopping = new AbortController();
  parentPort?.once('message', () => stopping.abort());
  startLogging(settings);
  const { stores, started } = await startOverStores(settings, openReadModels);
  await new ProjectionRunner(started.models, stores.log, new Clock()).run(stopping.signal);
  await closeStores(stores);
}

void project(new Settings(workerData as Environment));
