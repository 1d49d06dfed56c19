import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { openEventLog } from './open.js';

const folder = scratchFolder();
afterAll(folder.remove);

it.each([
  ['sqlite:', 'a #1 100%.db'],
  ['sqlite://', 'b.db'],
])('takes what follows %s for a path', async (scheme, name) => {
  await (await openEventLog(scheme + join(folder.path, name))).close();
  expect(existsSync(join(folder.path, name))).toBe(true);
});

it.each(['', 'sqlite:', 'sqlite://', 'log.db', 'mysql://root:secret@127.0.0.1/log'])(
  'refuses the URL "%s"',
  async (url) => {
    await expect(openEventLog(url)).rejects.toThrow(/^The event log URL must be(?!.*secret)/);
  },
);

it('loads no network driver for SQLite', () => {
  const script = `import('#core/event-log')
    .then(({ openEventLog }) => openEventLog('sqlite::memory:'))
    .then(() => console.log(Object.keys(require.cache).join()))`;
  const loaded = execFileSync(process.execPath, ['--input-type=commonjs', '-e', script]).toString();

  expect(loaded).toContain('better-sqlite3');
  expect(loaded).not.toMatch(/node_modules.(pg\b|@grpc|@eventstore)/);
});
