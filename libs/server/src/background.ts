import type { INestApplicationContext } from '@nestjs/common';
import { ErasureListKeeper } from '#oversight/erasure';
import { EventLog } from '#core/event-log';
import { CheckedClock, Configuration, KeyIndex } from '#core/ledger';
import { Settings } from '#core/settings';
import { Jobs, LossWatch } from '#oversight/operations';
import { Vault } from '#core/vault';
import { keepFallbackStates } from '#oversight/retention';
import { projectInThread } from './read-models.js';

export interface Duties {
  readonly projections: boolean;
  readonly jobs: boolean;
}

/** Follows the configuration, and runs the projections and jobs, until the signal is aborted. Rejects if one fails. */
export async function runBackground(app: INestApplicationContext, duties: Duties, signal: AbortSignal): Promise<void> {
  await Promise.all([
    app.get(CheckedClock).run(signal),
    app.get(Configuration).run(signal),
    app.get(Vault).run(signal),
    app.get(LossWatch).run(signal),
    app.get(ErasureListKeeper).run(signal),
    duties.projections ? projectInThread(app.get(Settings), signal) : undefined,
    duties.jobs
      ? keepFallbackStates(app.get(Settings), app.get(EventLog), app.get(KeyIndex).slices, signal)
      : undefined,
    duties.jobs ? app.get(Jobs).run(signal) : undefined,
  ]);
}
