import { workerData } from 'node:worker_threads';
import { type BulkInsert, connectSqlite } from './sqlite.js';
import { serveWrites } from './writer-thread.js';

const connection = connectSqlite(workerData as string, 'synced');
const insert = connection.transaction(({ text, rows }: BulkInsert) => {
  const statement = connection.prepare(text);
  for (const row of rows) statement.run(...row);
});
serveWrites((bulk: BulkInsert) => insert.immediate(bulk));
