import { setImmediate as promisesSettled } from 'node:timers/promises';
import { Random } from './random.js';

const MAX_ELAPSED_MS = 10 * 60_000;
/** File calls and real timers, as Node names them. They end when they like, so a seed would no longer fix its run. */
const REAL_WAIT = /^(FSReq|CloseReq|Timeout)/;

export class Timer {
  cancelled = false;

  constructor(
    readonly dueAt: number,
    /** The timeline stands still until a promise that this returns has settled. */
    readonly fire: () => unknown,
  ) {}

  unref(): this {
    return this;
  }
}

/** Simulated time. Timers fire one by one, each after everything that the one before set off has run. */
export class Timeline {
  /** What timers go by. */
  elapsed = 0;
  /** Behind `node:crypto`. */
  readonly entropy: Random;
  /** Behind `Math.random`. Nest draws on it for a pool that outlives a run, so it starts afresh at each timer. */
  jitter: Random;
  private fired = 0;
  /** The next to fire is last. */
  private readonly timers: Timer[] = [];

  constructor(
    private readonly seed: number,
    private epoch: number,
  ) {
    this.entropy = new Random(seed, 0);
    this.jitter = new Random(seed, -1);
  }

  /** The true time of day, which each instance's clock is off from. */
  get now(): number {
    return this.epoch + this.elapsed;
  }

  /** Time passes with every process suspended, which makes a month as cheap as a moment. */
  leap(ms: number): void {
    this.epoch += ms;
  }

  after(ms: number, fire: () => unknown): Timer {
    const timer = new Timer(this.elapsed + Math.max(0, Math.ceil(ms)), fire);
    this.timers.splice(this.timers.findLastIndex(({ dueAt }) => dueAt > timer.dueAt) + 1, 0, timer);
    return timer;
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Work on a real thread ends whenever it likes. This makes it end at a fixed point of the run. */
  inTurn<Result>(work: Promise<Result>): Promise<Result> {
    const ended = Promise.allSettled([work]);
    return new Promise<unknown>((resolve) => this.after(0, () => ended.then(resolve))).then(() => work);
  }

  async run<Result>(story: () => Promise<Result>): Promise<Result> {
    const progress = { ended: false };
    const result = story();
    void Promise.allSettled([result]).then(() => (progress.ended = true));
    for (;;) {
      await promisesSettled();
      if (progress.ended) return result;
      const real = process.getActiveResourcesInfo().find((name) => REAL_WAIT.test(name));
      if (real) throw new Error(`The run waits on a real ${real}, which needs a stand-in in ambient.ts`);
      const timer = this.timers.pop();
      if (!timer || timer.dueAt > MAX_ELAPSED_MS) throw new Error('The run is stuck');
      if (timer.cancelled) continue;
      this.elapsed = timer.dueAt;
      this.jitter = new Random(this.seed, -++this.fired - 1);
      await timer.fire();
    }
  }
}
