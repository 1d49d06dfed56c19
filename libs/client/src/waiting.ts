import { WaitTimeoutError } from './errors.js';
import type { CallOptions } from './request.js';
import { backoffMs, isTransient, pause } from './retry.js';

const DEFAULT_WAIT_MS = 300_000;
const FIRST_POLL_MS = 100;
const MAX_POLL_MS = 2_000;
const MAX_LOOK_MS = 30_000;

export interface WaitOptions {
  /** The time allowed for the whole wait. Five minutes by default. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** Polls until the status has moved on. An outage does not end the wait: only the deadline does. */
export async function waitWhile<Subject extends { status: string }>(
  undecided: readonly Subject['status'][],
  look: (options: CallOptions) => Promise<Subject>,
  { timeoutMs = DEFAULT_WAIT_MS, signal }: WaitOptions = {},
): Promise<Subject> {
  const deadline = performance.now() + timeoutMs;
  const leftMs = (): number => deadline - performance.now();
  let last: Subject | undefined;
  for (let failures = 0, intervalMs = FIRST_POLL_MS; ; intervalMs = Math.min(intervalMs * 1.5, MAX_POLL_MS)) {
    let [delayMs, cause] = [intervalMs, undefined as Error | undefined];
    try {
      // Even a wait of no time gets one poll that is long enough to be answered.
      last = await look({ signal, maxRetries: 0, timeoutMs: Math.min(Math.max(leftMs(), MAX_POLL_MS), MAX_LOOK_MS) });
      if (!undecided.includes(last.status)) return last;
      failures = 0;
    } catch (error) {
      if (!isTransient(error)) throw error;
      [delayMs, cause] = [backoffMs(error, ++failures), error];
    }
    const left = leftMs();
    if (left > 0) await pause(Math.min(delayMs, left), signal);
    // The last look is at the deadline, unless that would be sooner than a failing service allows.
    if (left <= 0 || (cause && delayMs >= left))
      throw new WaitTimeoutError(`There was no decision within ${timeoutMs} ms.`, last, { cause });
  }
}
