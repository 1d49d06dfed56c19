import { workerData } from 'node:worker_threads';
import { type BulkInsert, connectSqlite, runEach } from './sqlite.js';
import { serveWrites } from './writer-thread.js';

const connection = connectSqlite(workerData as string, 'synced');
const insert = connection.transaction(({ text, rows }: BulkInsert) => runEach(connection.prepare(text), rows));
serveWrites((bulk: BulkInsert) => insert.immediate(bulk));
