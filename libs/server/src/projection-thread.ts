import { parentPort, workerData } from 'node:worker_threads';
import { ProjectionRunner } from '#ledger';
import { Clock } from '#time';
import { startLogging } from './logging.js';
import { openReadModels } from './projecting.js';
import { type Environment, Settings } from './settings.js';
import { closeStores, openStores } from './stores.js';

async function project(settings: Settings): Promise<void> {
  const stopping = new AbortController();
  parentPort?.once('message', () => stopping.abort());
  startLogging(settings);
  const stores = await openStores(settings);
  const { models } = await openReadModels(stores);
  await new ProjectionRunner(models, stores.log, new Clock()).run(stopping.signal);
  await closeStores(stores);
}

void project(new Settings(workerData as Environment));
