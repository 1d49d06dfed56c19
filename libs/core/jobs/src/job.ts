/** `later`: nothing went wrong, but the work is still open, as when a provider has no answer yet. */
export type JobResult = 'done' | 'later';

/**
 * Work that is derived from the read models, so a runner holds nothing that cannot be lost. `run` must look at the
 * log before it acts: the same id can run twice, at once, or when it is no longer due.
 */
export interface Job {
  readonly name: string;
  /** How often to look for due work. */
  readonly everyMs: number;
  readonly callsProvider: boolean;
  /** Whether the job does what cannot be undone because time has passed. It then waits while the clock may have jumped. */
  readonly isIrreversible?: boolean;
  /** The ids of all the work that is due, fetched a page at a time. */
  due(now: number): AsyncIterable<string>;
  run(id: string): Promise<JobResult>;
}

export interface JobRunner {
  /** Runs the jobs until the signal is aborted, and resolves once those in progress have ended. */
  run(jobs: readonly Job[], signal: AbortSignal): Promise<void>;
}

/** How many jobs of one kind a process runs at once. */
export const CONCURRENCY = 16;

const FIRST_BACKOFF_MS = 1_000;
export const MAX_BACKOFF_MS = 5 * 60_000;

/** How long to leave work alone after it has been tried this many times. */
export function backoffMs(attempts: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS);
}
