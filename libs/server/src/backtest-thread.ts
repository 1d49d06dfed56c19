import { parentPort, workerData } from 'node:worker_threads';
import { Settings } from '#core/settings';
import { backtest } from '#oversight/backtest';
import type { BacktestOrder } from './backtests.js';
import { withLog } from './log-alone.js';

const { environment, plan } = workerData as BacktestOrder;

void withLog(new Settings(environment), (log, { slices }) => backtest(log, slices, plan)).then((report) =>
  parentPort?.postMessage(report),
);
