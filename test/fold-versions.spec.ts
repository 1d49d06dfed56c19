import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSqlite } from '#core/database';
import { EMPTY_HEAD, type EventLog, nextCommit, SqliteLog } from '#core/event-log';
import { parseCommit, type RecordedCommit, type Slice } from '#core/ledger';
import { type Projection, ProjectionRunner, ReadModels } from '#core/projections';
import { Settings } from '#core/settings';
import { Clock } from '#core/time';
import { FEATURES, withLog } from '#server';
import { FIXTURES } from './fixtures/fixture.js';
import { canonical, dump } from './support/read-model-rows.js';
import { scratchFolder } from './support/scratch.js';

// Snapshots and read models are reused for as long as their versions stay the same. So a slice or a projection that makes
// something else of the stored fixtures needs a new version. test/fixtures/README.md says what to do when this fails.

const FOLDERS = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));
const RECORDED = JSON.parse(readFileSync(join(FIXTURES, 'fold-digests.json'), 'utf8')) as Record<
  string,
  Record<string, string>
>;
const NEWEST = FOLDERS.filter((name) => /^format-\d+$/.test(name))
  .sort()
  .at(-1)!;

function digestOf(value: unknown) {
  const json = JSON.stringify(value, (_, part: unknown) =>
    part instanceof Map || part instanceof Set ? [...part] : typeof part === 'bigint' ? String(part) : part,
  );
  return createHash('sha256').update(json).digest('hex').slice(0, 12);
}

/** Covers the state after every event that changes it, since much of it is gone again by the end of a stream. */
function sliceDigest(slice: Slice, commits: readonly RecordedCommit[]) {
  const states = new Map<string, unknown>();
  const steps = [digestOf(slice.initial())];
  for (const { stored, context, events } of commits.filter(({ stored }) => stored.stream.startsWith(slice.streams))) {
    const state = states.get(stored.stream) ?? slice.initial();
    states.set(stored.stream, state);
    for (const event of structuredClone(events)) {
      const before = digestOf(state);
      slice.evolve(state, event, context.at);
      const keys = slice.keysOf?.(event);
      if (keys || digestOf(state) !== before)
        steps.push(digestOf([stored.position, state, keys, slice.stoppableKeys?.(state)]));
    }
  }
  return digestOf(steps);
}

async function projectionDigest(projection: Projection, log: EventLog) {
  const db = openSqlite(':memory:', 'rebuildable');
  const models = new ReadModels(db, [projection], log);
  await models.migrate();
  await new ProjectionRunner(models, log, new Clock()).rebuild([projection]);
  const tables = await dump(models);
  await db.close();
  return digestOf(Object.entries(tables).map(([table, rows]) => [table, canonical(rows)]));
}

it.each(FOLDERS)('folds %s as was recorded for the version of each slice and projection', async (folder) => {
  const { path, remove } = scratchFolder();
  cpSync(join(FIXTURES, folder, 'data'), path, { recursive: true });
  const digests: Record<string, string> = {};
  await withLog(new Settings({ DATA_DIR: path, LOG_LEVEL: 'error' }), async (log) => {
    const commits: RecordedCommit[] = [];
    for (let page; (page = await log.readAll(commits.at(-1)?.stored.position ?? 0, 500)).length > 0;)
      commits.push(...page.map(parseCommit));
    for (const slice of FEATURES.slices) digests[`slice ${slice.name} v${slice.version}`] = sliceDigest(slice, commits);
    for (const projection of FEATURES.all('projections'))
      digests[`projection ${projection.name} v${projection.version}`] = await projectionDigest(projection, log);
  }).finally(remove);

  expect(digests).toEqual(RECORDED[folder]);
});

it('has events in the newest folder for every slice and projection, since the others could change unnoticed', async () => {
  const [digests, empty] = [RECORDED[NEWEST]!, new SqliteLog(':memory:')];
  const idle = new Map<string, string>();
  for (const slice of FEATURES.slices) idle.set(`slice ${slice.name} v${slice.version}`, sliceDigest(slice, []));
  for (const projection of FEATURES.all('projections'))
    idle.set(`projection ${projection.name} v${projection.version}`, await projectionDigest(projection, empty));
  await empty.close();
  expect([...idle.keys()].filter((part) => idle.get(part) === digests[part])).toEqual([]);
});

describe('the digest of a slice', () => {
  const slice: Slice<Set<string>> = {
    name: 'types',
    version: 1,
    streams: '',
    initial: () => new Set(),
    evolve: (types, { type }) => void types.add(type),
  };
  const commit = nextCommit('user-1', EMPTY_HEAD, { at: 1 }, [{ type: 'A' }]);
  const commits = [parseCommit({ ...commit, position: 1 })];

  it.each([
    ['its state', { evolve: () => undefined }],
    ['its keys', { keysOf: () => ['a'] }],
    ['what it can stop', { stoppableKeys: () => ['a'] }],
  ])('changes with %s', (_, change) => {
    expect(sliceDigest({ ...slice, ...change }, commits)).not.toBe(sliceDigest(slice, commits));
  });
});
