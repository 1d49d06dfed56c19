import { workerData } from 'node:worker_threads';
import { SqliteLog } from './sqlite-log.js';

new SqliteLog(workerData as string).serveAppends();
