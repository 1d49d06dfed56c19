import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { KeyIndex, ReadModels } from '#ledger';
import { registered } from './registry.js';
import type { Settings } from './settings.js';
import type { Stores } from './stores.js';

/** Room for a whole batch, so that it is garbage before the collector has to move it. */
const YOUNG_GENERATION_MB = 96;

export async function openReadModels({ log, readModels }: Stores): Promise<{ index: KeyIndex; models: ReadModels }> {
  const index = new KeyIndex(registered('slices'), log);
  const models = new ReadModels(readModels, [index, ...registered('projections')], log);
  await models.migrate();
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
