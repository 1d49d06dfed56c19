import { join } from 'node:path';
import { openSqlite } from '#core/database';
import { EMPTY_HEAD, type Head, headAfter, nextCommit, openEventLog } from '#core/event-log';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { Clock } from '#core/time';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { NOTICE_KINDS } from '../src/domain/notices.js';
import { Feed } from '../src/queries/feed.js';
import { NoticeViews } from '../src/queries/notice-views.js';
import { feedProjection } from '../src/read-models/feed-projection.js';

type TestCommit = [stream: string, at: number, ...events: { type: string; breakId?: string }[]];

const folder = scratchFolder();
const opened: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(opened.map((store) => store.close())).then(folder.remove));

const cleared = (at: number, ...ids: string[]): TestCommit => [
  'finance-breaks-0',
  at,
  ...ids.map((breakId) => ({ type: 'BreakCleared', breakId })),
];

async function feedOver(...entries: TestCommit[]) {
  const log = await openEventLog(`sqlite:${join(folder.path, `${opened.length}-log.db`)}`);
  const db = openSqlite(join(folder.path, `${opened.length}-models.db`), 'rebuildable');
  opened.push(log, db);
  const models = new ReadModels(db, [feedProjection], log);
  await models.migrate();
  const heads = new Map<string, Head>();
  for (const [stream, at, ...events] of entries) {
    const commit = nextCommit(stream, heads.get(stream) ?? EMPTY_HEAD, { at, actor: [] }, events);
    heads.set(stream, headAfter(commit));
    await log.append([commit]);
  }
  const runner = new ProjectionRunner(models, log, new Clock());
  await runner.step();
  // Breaks concern no user, so wording them needs no service.
  const feed = new Feed(log, models, Object.create(NoticeViews.prototype) as NoticeViews);
  const read = (cursor?: string, limit?: number) => feed.notices({ cursor, limit }, { kinds: NOTICE_KINDS });
  return { feed, models, runner, read };
}

const subjects = ({ items }: { items: { subjectId: string }[] }) => items.map(({ subjectId }) => subjectId);

it('pages through a commit with many notices, missing and repeating none', async () => {
  const ids = Array.from({ length: 50 }, (_, index) => `b${index}`);
  const { read } = await feedOver(cleared(1, ...ids), cleared(2, 'last'), ['org-other', 3, { type: 'Other' }]);
  const seen = [];
  let page = await read(undefined, 7);
  for (; page.items.length > 0; page = await read(page.nextCursor, 7)) seen.push(...subjects(page));
  expect(seen).toEqual([...ids, 'last']);
  expect(await read(page.nextCursor)).toEqual({ items: [], nextCursor: page.nextCursor, hasMore: false });
});

it('refuses while its index is rebuilt, and then has the same ids and cursors', async () => {
  const { feed, models, runner, read } = await feedOver(cleared(1, 'a'), cleared(2, 'b'));
  const before = await read();
  await models.reset(feedProjection);
  await expect(feed.loggedNotices({}, { kinds: NOTICE_KINDS })).rejects.toMatchObject({
    code: 'read_model_rebuilding',
  });
  await runner.step();
  expect(await read()).toEqual(before);
});

describe('a cursor from before a restore', () => {
  const kept = cleared(1, 'kept');
  const restore: TestCommit = ['org-operations', 10, { type: 'ServiceRestored' }];
  let cursor: string;
  beforeAll(async () => {
    const { read } = await feedOver(kept, cleared(2, 'lost'), cleared(3, 'lost'), cleared(4, 'lost'));
    cursor = (await read()).nextCursor;
  });

  it('goes on from the restore, though new commits have taken its position and revision', async () => {
    const { feed, read } = await feedOver(kept, restore, cleared(11, 'x'), cleared(12, 'y'), cleared(13, 'z'));
    expect(subjects(await read(cursor))).toEqual(['x', 'y', 'z']);
    const { items } = await feed.commits({ cursor });
    expect(items.map(({ stored }) => stored.position)).toEqual([2, 3, 4, 5]);
  });

  it('is refused when no restore explains the loss', async () => {
    const { feed } = await feedOver(kept, cleared(11, 'x'), cleared(12, 'y'), cleared(13, 'z'));
    await expect(feed.commits({ cursor })).rejects.toMatchObject({ code: 'cursor_not_in_log' });
  });
});
