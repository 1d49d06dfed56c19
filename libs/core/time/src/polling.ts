import { pause } from './clock.js';

/** Repeats `work` until the signal is aborted. Of failures in a row, only the first is reported. */
export async function keepPolling(
  work: () => Promise<void>,
  everyMs: number,
  signal: AbortSignal,
  report: (error: unknown) => void,
): Promise<void> {
  let failing = false;
  while (!signal.aborted) {
    try {
      await work();
      failing = false;
    } catch (error) {
      if (!failing) report(error);
      failing = true;
    }
    await pause(everyMs, signal);
  }
}
