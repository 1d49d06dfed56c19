import { join } from 'node:path';
import { connectSqlite } from '#core/database';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { chain, describeLogContract, newStream } from '../test/log-contract.js';
import { SqliteLog } from './sqlite-log.js';

const folder = scratchFolder();
afterAll(folder.remove);

describeLogContract('SQLite', () => new SqliteLog(join(folder.path, 'contract.db')));

it.each([
  "update commits set body = ''",
  'delete from commits',
  'insert or replace into commits select * from commits',
  "replace into commits select null, format, stream, revision, 1, '', '', '' from commits",
])('refuses "%s"', async (statement) => {
  const file = join(folder.path, 'guarded.db');
  const log = new SqliteLog(file);
  await log.append(chain(newStream(), [1]));
  await log.close();
  const db = connectSqlite(file, 'synced');

  expect(() => db.exec(statement)).toThrow('append-only');
  db.close();
});

it('refuses a file from a newer release', () => {
  const file = join(folder.path, 'newer.db');
  connectSqlite(file, 'synced').exec('pragma user_version = 99').close();
  expect(() => new SqliteLog(file)).toThrow('newer release');
});
