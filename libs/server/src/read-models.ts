import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { fallbackMigrations, KeyIndex } from '#core/ledger';
import { ReadModels } from '#core/projections';
import type { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import { FEATURES } from './features.js';

/** The young generation fits a page of commits, so that a page is garbage before the collector has to move it. */
const YOUNG_GENERATION_MB = 24;

export async function openReadModels({ log, readModels }: Stores): Promise<{ index: KeyIndex; models: ReadModels }> {
  const index = new KeyIndex(FEATURES.slices, log);
  const models = new ReadModels(readModels, [index, ...FEATURES.all('projections')], log);
  await models.migrate();
  index.onIncomplete = () => models.reset(index);
  await readModels.migrate('fallback-states', fallbackMigrations);
  return { index, models };
}

/** Runs the projections on a thread of their own, so that no request waits for a batch. Rejects if the thread dies. */
export async function projectInThread({ environment }: Settings, signal: AbortSignal): Promise<void> {
  const thread = new Worker(new URL('./projection-thread.js', import.meta.url), {
    workerData: environment,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  signal.addEventListener('abort', () => thread.postMessage('stop'));
  await once(thread, 'exit');
}
