import { execFileSync } from 'node:child_process';
import { anyPostgres, type Postgres, postgresProgram, queryOnce } from '../../../../../test/support/postgres.js';
import { scratchFolder } from '../../../../../test/support/scratch.js';
import { archiveAll, describeArchiveContract, openTiered, SMALL_SEGMENTS, upTo } from '../../test/archive-contract.js';
import { chain, newStream } from '../../test/log-contract.js';
import { sampleLog } from '../../test/sample-log.js';
import { copyLog, FolderStore, openEventLog, openPruner, preparePostgresLog } from '../index.js';

let server: Postgres;
beforeAll(async () => (server = await anyPostgres()));
afterAll(() => server.stop());

async function newPlace() {
  const ownerUrl = await server.newDatabase();
  const [service, archiver] = [await server.newRole(ownerUrl), await server.newRole(ownerUrl)];
  await preparePostgresLog(ownerUrl, service.name, archiver.name);
  const sql = (statement: string) => queryOnce(`${ownerUrl}?options=-csearch_path%3Devent_log`, statement);
  const unguard = (table: string) => sql(`alter table ${table} disable trigger user`);
  return { url: service.url, archiverUrl: archiver.url, ownerUrl, sql, unguard };
}

describeArchiveContract("PostgreSQL, as the service's and the archiver's roles", newPlace);

it('keeps the two roles apart, and survives a dump and restore', async () => {
  const { url, archiverUrl, ownerUrl } = await newPlace();
  const folder = scratchFolder();
  const archive = new FolderStore(folder.path);
  const [model, log] = [await sampleLog(60), await openTiered(url, archive)];
  const [pruner, asArchiver] = [await openPruner(archiverUrl), await openEventLog(archiverUrl)];
  await copyLog(model, log);
  await archiveAll(log, pruner, upTo(50), SMALL_SEGMENTS);

  await expect(openPruner(url)).rejects.toThrow('Set ARCHIVER_URL');
  for (const statement of [
    'delete from event_log.commits where false',
    'insert into event_log.archive_segments select * from event_log.archive_segments',
  ])
    await expect(queryOnce(url, statement)).rejects.toThrow('permission denied');
  await expect(asArchiver.append(chain(newStream(), [1]))).rejects.toThrow('permission denied');
  await expect(queryOnce(archiverUrl, 'truncate event_log.commits')).rejects.toThrow('permission denied');

  const copyUrl = await server.newDatabase();
  const input = execFileSync(postgresProgram('pg_dump'), ['--format=custom', ownerUrl]);
  execFileSync(postgresProgram('pg_restore'), ['--exit-on-error', '--dbname', copyUrl], { input });
  const restored = await openEventLog(copyUrl, { archive });
  expect(await restored.readAll(0, 500)).toEqual(await model.readAll(0, 500));
  expect(await restored.append(chain(newStream(), [1]))).toBe(61);
  await Promise.all([model, log, pruner, asArchiver, restored].map((each) => each.close()));
  folder.remove();
});
