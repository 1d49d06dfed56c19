import { execFile } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { connectSqlite } from '#core/database';
import { scratchFolder } from '../../../../../test/support/scratch.js';
import { archiveAll, describeArchiveContract, upTo } from '../../test/archive-contract.js';
import { intercepted } from '../../test/intercepted.js';
import { contentOf, sampleLog } from '../../test/sample-log.js';
import {
  type Commit,
  copyLog,
  copySegments,
  EMPTY_HEAD,
  FolderStore,
  hasOldCommits,
  headAfter,
  nextCommit,
  openEventLog,
  openPruner,
  SqliteLog,
  verifyArchive,
} from '../index.js';

const folder = scratchFolder();
const closing: { close(): Promise<void> }[] = [];
afterAll(async () => {
  await Promise.all(closing.map((each) => each.close()));
  folder.remove();
});

describeArchiveContract('SQLite', () => {
  const file = join(folder.path, `${randomUUID()}.db`);
  const sql = (text: string) => {
    const db = connectSqlite(file, 'rebuildable');
    return new Promise<Record<string, unknown>[]>((done) => {
      const statement = db.prepare<[], Record<string, unknown>>(text);
      done(statement.reader ? statement.all() : (statement.run(), []));
    }).finally(() => db.close());
  };
  const unguard = async (table: string) => {
    for (const change of ['update', 'delete']) await sql(`drop trigger ${table}_refuse_${change}`);
  };
  return Promise.resolve({ url: `sqlite:${file}`, archiverUrl: `sqlite:${file}`, sql, unguard });
});

/** A log whose store counts what is fetched from it. */
async function newLog() {
  const place = join(folder.path, randomUUID());
  const [file, store] = [`${place}.db`, new FolderStore(join(place, 'archive'))];
  const fetched = { count: 0, bytes: 0 };
  const archive = intercepted(store, async (method, call) => {
    const result = await call();
    if (method === 'get' && Buffer.isBuffer(result))
      Object.assign(fetched, { count: fetched.count + 1, bytes: fetched.bytes + result.length });
    return result;
  });
  const [log, pruner] = [new SqliteLog(file, { archive }), await openPruner(`sqlite:${file}`)];
  closing.push(log, pruner);
  return { file, store, log, pruner, fetched };
}

/** Commits of about 2 kB, dealt round the streams. */
function bulk(count: number, streams: number, filler = () => randomBytes(1_000).toString('hex')) {
  const commits: Commit[] = [];
  for (let index = 0; index < count; index++) {
    const previous = commits[index - streams];
    const event = { type: 'Said', text: filler() };
    commits.push(nextCommit(`user-${index % streams}`, previous ? headAfter(previous) : EMPTY_HEAD, {}, [event]));
  }
  return commits;
}

it('writes segments that gzip alone unpacks, with the bytes that were hashed, for their owner only', async () => {
  const { log, pruner, store } = await newLog();
  const awkward = { type: 'Said', text: '帮我续费 \u0000 \ud83d \u2028 😀 "\\\r\n' };
  const first = nextCommit('user-甲', EMPTY_HEAD, { at: 1 }, [awkward, awkward]);
  await log.appendInOrder([first, nextCommit(first.stream, headAfter(first), {}, [awkward]), ...bulk(80, 4)]);

  const [segment] = await archiveAll(log, pruner, upTo(Infinity));

  const file = join(store.location, segment!.name);
  const { body, ...header } = first;
  const lines = gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');
  expect(lines).toHaveLength(81 * 3 + 4);
  expect(JSON.parse(lines.at(-7)!)).toEqual({ ...header, position: 1 });
  expect(lines.slice(-6, -3).join('\n')).toBe(body);
  expect(await log.read(first.stream, 0, 1)).toEqual([{ ...first, position: 1 }]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('fetches one block for a look-up, once, and nothing for a hot read', async () => {
  const { log, pruner, fetched } = await newLog();
  const commits = bulk(2_000, 100);
  await log.appendInOrder(commits);
  const segments = await archiveAll(log, pruner, upTo(1_900), 1_000_000);
  Object.assign(fetched, { count: 0, bytes: 0 });
  const asked = jest.spyOn(log.cold.catalogue, 'blocksOfStream');

  await Promise.all([log.read('user-7', 19, 500), log.read('user-new', 0, 500), log.readAll(1_900, 500)]);
  expect([fetched.count, asked.mock.calls.length]).toEqual([0, 0]);

  const found = await Promise.all([log.read('user-7', 6, 1), log.read('user-7', 6, 1)]);
  expect([...found.flat(), ...(await log.read('user-7', 6, 1))]).toMatchObject(Array(3).fill(commits[607]));
  expect(fetched.count).toBe(1);
  expect(fetched.bytes).toBeLessThan(segments[0]!.bytes / 10);
  expect(await log.read('user-7', 0, 500)).toMatchObject(commits.filter(({ stream }) => stream === 'user-7'));
  expect(fetched.count).toBeLessThanOrEqual(segments.length * 2);
});

it('forgets old blocks rather than grow, and reads a stream that spans many', async () => {
  const { log, pruner, fetched } = await newLog();
  await log.appendInOrder(bulk(40, 1, () => 'x'.repeat(500_000)));
  await archiveAll(log, pruner, upTo(Infinity));

  expect(await log.read('user-0', 0, 500)).toHaveLength(40);
  const { count } = fetched;
  await log.read('user-0', 38, 1);
  expect(fetched.count).toBe(count);
  await log.read('user-0', 0, 1);
  expect(fetched.count).toBe(count + 1);
});

it('is not held up by a commit that a wrong clock dated far ahead', async () => {
  const { log, pruner } = await newLog();
  await log.appendInOrder(bulk(10, 2));
  const isOld = ({ position }: { position: number }) => position <= 6 && position !== 2;

  expect(await hasOldCommits(log, isOld)).toBe(true);
  expect(await archiveAll(log, pruner, isOld)).toMatchObject([{ firstPosition: 1, lastPosition: 6 }]);
  expect(await hasOldCommits(log, isOld)).toBe(false);
});

it('copies a log out whole, and its segments to another store', async () => {
  const { log, pruner, store, file } = await newLog();
  const [model, copy] = [await sampleLog(60), await openEventLog('sqlite::memory:')];
  await copyLog(model, log);
  await archiveAll(log, pruner, upTo(50), 2_000);
  const elsewhere = new FolderStore(join(folder.path, 'elsewhere'));

  await copyLog(log, copy);
  await copySegments(log.cold.catalogue, store, elsewhere);

  const moved = new SqliteLog(file, { archive: elsewhere });
  closing.push(model, copy, moved);
  expect(await contentOf(copy)).toEqual(await contentOf(model));
  expect(await contentOf(moved)).toEqual(await contentOf(model));
});

it('loses nothing when the process is killed at each step in turn', async () => {
  const { log, pruner, store, file } = await newLog();
  const commits = bulk(4_000, 7, () => 'x');
  await log.appendInOrder(commits);
  const steps = ['draft', 'put', 'get', 'record', 'prune'];

  for (const [index, step] of steps.entries()) {
    const boundary = 600 * (index + 1);
    const args = [
      resolve('dist/libs/core/event-log/test/doomed-archiver.js'),
      file,
      store.location,
      `${boundary}`,
      step,
    ];
    const signal = await new Promise((done) => execFile(process.execPath, args, (error) => done(error?.signal)));
    expect([step, signal]).toEqual([step, 'SIGKILL']);

    const survivor = new SqliteLog(file, { archive: store });
    closing.push(survivor);
    const hashes = (found: Commit[]) => found.map(({ hash }) => hash).join();
    expect(hashes(await survivor.readAll(0, 10_000))).toBe(hashes(commits));
    expect(hashes(await survivor.read('user-3', 0, 10_000))).toBe(hashes(commits.filter((_, at) => at % 7 === 3)));
    await archiveAll(survivor, pruner, upTo(boundary));
    expect(await verifyArchive(survivor)).toEqual({ segments: index + 1, commits: boundary });
    const db = connectSqlite(file, 'rebuildable');
    expect(db.prepare('select min(position) from commits').pluck().get()).toBe(boundary + 1);
    db.close();
  }
});
