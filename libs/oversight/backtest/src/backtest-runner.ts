import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Refusal, unavailable } from '#core/refusal';
import { type Environment, Settings } from '#core/settings';
import { MINUTE_MS } from '#core/time';
import type { BacktestPlan, BacktestReport } from './backtest.js';

const MAX_WAITING = 3;
const MAX_MINUTES = 10;
const MAX_HEAP_MB = 512;

export interface BacktestThreadData {
  readonly environment: Environment;
  readonly plan: BacktestPlan;
}

/** The injection token for the thread's program. The server supplies it, because the program needs every feature's slices. */
export abstract class BacktestProgram extends URL {}

/** Runs backtests one at a time, each on a thread of its own, so that no request waits for one. */
@Injectable()
export class BacktestRunner {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly settings: Settings,
    private readonly program: BacktestProgram,
  ) {}

  /** `signal` says that nobody is waiting for the report any more. */
  async run(plan: BacktestPlan, signal: AbortSignal): Promise<BacktestReport> {
    if (this.inTurn.pendingCount >= MAX_WAITING) {
      const message = `${MAX_WAITING} backtests are already waiting on this instance.`;
      throw new Refusal('too_many', 'too_many_backtests', message, { retryAfterSeconds: 10 });
    }
    return this.inTurn(() => this.inThread(plan, signal));
  }

  private async inThread(plan: BacktestPlan, signal: AbortSignal): Promise<BacktestReport> {
    if (signal.aborted) throw abandoned();
    const thread = new Worker(this.program, {
      workerData: { environment: this.settings.environment, plan } satisfies BacktestThreadData,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<BacktestReport>((resolve, reject) => {
        thread
          .once('message', resolve)
          .on('error', (error) =>
            reject(unavailable('backtest_failed', 'The log could not be read to its end.', error)),
          );
        signal.addEventListener('abort', () => reject(abandoned()));
        timer = setTimeout(() => reject(tooLong()), MAX_MINUTES * MINUTE_MS);
      });
    } finally {
      clearTimeout(timer);
      await thread.terminate();
    }
  }
}

const abandoned = (): Refusal => new Refusal('conflict', 'backtest_abandoned', 'The caller has gone.');

const tooLong = (): Refusal =>
  new Refusal(
    'unprocessable',
    'backtest_too_long',
    `The backtest took over ${MAX_MINUTES} minutes. \`countersign policy backtest\` has no limit.`,
  );
