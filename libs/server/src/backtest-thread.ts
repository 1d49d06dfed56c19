import { parentPort, workerData } from 'node:worker_threads';
import { backtest } from '#audit';
import type { BacktestOrder } from './backtests.js';
import { withLog } from './log-alone.js';
import { Settings } from './settings.js';

const { environment, plan } = workerData as BacktestOrder;

void withLog(new Settings(environment), (log, slices) => backtest(log, slices, plan)).then((report) =>
  parentPort?.postMessage(report),
);
