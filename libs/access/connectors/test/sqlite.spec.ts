import BetterSqlite from 'better-sqlite3';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { describeSqlContract } from './sql-contract.js';

const folder = scratchFolder();
afterAll(() => folder.remove());

describeSqlContract('SQLite', (statements) => {
  const file = join(folder.path, 'host.db');
  new BetterSqlite(file).exec(statements).close();
  return Promise.resolve(`sqlite:${file}`);
});
