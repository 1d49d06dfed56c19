import { parentPort, workerData } from 'node:worker_threads';
import { Settings } from '#core/settings';
import { backtest, type BacktestThreadData } from '#oversight/backtest';
import { withLog } from './one-off.js';

const { environment, plan } = workerData as BacktestThreadData;

void withLog(new Settings(environment), (log, { slices }) => backtest(log, slices, plan)).then((report) =>
  parentPort?.postMessage(report),
);
