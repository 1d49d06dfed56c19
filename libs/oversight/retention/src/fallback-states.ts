import { Logger } from '@nestjs/common';
import type { WriteOptions } from '#core/database';
import { type EventLog, TieredLog } from '#core/event-log';
import { type ArchivedStream, FallbackStates, KeyIndex, type Slice, USER_STREAMS } from '#core/ledger';
import type { Settings } from '#core/settings';
import { openDatabase } from '#core/stores';
import { DAY_MS, MINUTE_MS, pause } from '#core/time';

/** The streams that pausing, freezing and revoking decide on. */
const STOPPABLE_STREAMS = [USER_STREAMS, 'org-'];
const PAGE_STREAMS = 200;
const AFTER_FAILURE_MS = 5 * MINUTE_MS;

interface FallbackWriter {
  /** Rejects if a state could not be saved, after saving the others. */
  save(streams: readonly ArchivedStream[]): Promise<void>;
  close(): Promise<void>;
}

/** A process that serves requests needs `offThread`, since a write to SQLite's read models can wait a second for a projection. */
export function openFallbackWriter(
  settings: Settings,
  log: EventLog,
  slices: readonly Slice[],
  options?: WriteOptions,
): FallbackWriter {
  const db = openDatabase(settings, 'readModels', 'rebuildable', options);
  const fallback = new FallbackStates(log, new KeyIndex(slices, log), db);
  return {
    async save(streams) {
      const wanted = streams.filter(({ stream }) => STOPPABLE_STREAMS.some((prefix) => stream.startsWith(prefix)));
      const failures: unknown[] = [];
      for (let start = 0; start < wanted.length; start += PAGE_STREAMS)
        failures.push(...(await fallback.save(wanted.slice(start, start + PAGE_STREAMS))));
      if (failures.length > 0) throw failures[0];
    },
    close: () => db.close(),
  };
}

/** Saves again the fallback states that an upgrade, a restore or the loss of the read models has made useless. */
export async function keepFallbackStates(
  settings: Settings,
  log: EventLog,
  slices: readonly Slice[],
  signal: AbortSignal,
): Promise<void> {
  while (log instanceof TieredLog && !signal.aborted) {
    const waitMs = await saveMissing(settings, log, slices, signal).then(
      () => DAY_MS,
      (error: unknown) => {
        new Logger('Archive').error('Could not save every fallback state', error);
        return AFTER_FAILURE_MS;
      },
    );
    await pause(waitMs, signal);
  }
}

async function saveMissing(
  settings: Settings,
  log: TieredLog,
  slices: readonly Slice[],
  signal: AbortSignal,
): Promise<void> {
  if (!(await log.cold.catalogue.lastSegment())) return;
  const writer = openFallbackWriter(settings, log, slices, { offThread: true });
  let failure: Error | undefined;
  try {
    for await (const page of log.cold.catalogue.streams(PAGE_STREAMS)) {
      if (signal.aborted) break;
      await writer.save(page).catch((error: unknown) => (failure ??= error as Error));
    }
  } finally {
    await writer.close();
  }
  if (failure) throw failure;
}
