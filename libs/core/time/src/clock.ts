/** The only source of time, so that a simulation can supply its own. */
export class Clock {
  now(): number {
    return Date.now();
  }

  /** Milliseconds on a clock that nobody can set. It may stand still while the machine sleeps. */
  elapsed(): number {
    return performance.now();
  }
}

/** Waits, but no longer than until the signal is aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', done);
  });
}
