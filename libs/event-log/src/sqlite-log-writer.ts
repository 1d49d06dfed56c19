import { workerData } from 'node:worker_threads';
import { serveWrites } from '#database';
import type { Commit } from './commit.js';
import { SqliteLog } from './sqlite-log.js';

const log = new SqliteLog(workerData as string);
serveWrites((appends: (readonly Commit[])[]) => log.appendAllNow(appends));
