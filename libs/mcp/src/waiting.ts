import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf, next, type ToolReply } from './replies.js';
import { fetchStatus } from './statuses.js';
import type { Session } from './tool.js';

/** Clients give up on a call after a minute. */
export const MAX_WAIT_SECONDS = 45;
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 1_000;

const STILL_OPEN = next(
  'wait',
  'There is no answer yet. Tell the user what it is waiting for, and check again later. Do not ask for the same thing again, or pay another way.',
);

/** A failure keeps the id, which after an elicitation the model has not seen yet. An outage leaves the wait open. */
async function poll(api: Session['api'], id: string): Promise<ToolReply> {
  try {
    return await fetchStatus(api, id);
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    return { result: { id, ...failure }, isOpen: failure.next.action === 'retry' };
  }
}

/** Polls for the answer. It keeps no state, so the next call may go to any instance. */
export async function waitFor({ api, mayWait }: Session, id: string, seconds: number): Promise<ToolReply> {
  const until = performance.now() + seconds * 1_000;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    const { result, isOpen } = await poll(api, id);
    if (!isOpen) return { result };
    await sleep(Math.max(0, Math.min(pauseMs, until - performance.now())));
    if (performance.now() >= until || !mayWait())
      return { result: result.status === 'error' ? result : { ...result, next: STILL_OPEN }, isOpen };
  }
}
