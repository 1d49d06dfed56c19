import { workerData } from 'node:worker_threads';
import { type BulkInsert, connectSqlite, preparedBy, runEach } from './sqlite.js';
import { serveWrites } from './writer-thread.js';

const connection = connectSqlite(workerData as string, 'synced');
const statements = preparedBy((text) => connection.prepare(text));
const insert = connection.transaction(({ text, rows }: BulkInsert) => runEach(statements(text), rows));
serveWrites(connection, (bulk: BulkInsert) => insert.immediate(bulk));
