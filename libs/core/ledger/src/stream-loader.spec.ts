import fc from 'fast-check';
import { sql } from 'kysely';
import { origin, outcome, take, TILL, Tills, tillSlice } from '../test/tills.js';
import type { Slice } from './domain/slice.js';
import { fallbackMigrations } from './fallback-states.js';
import { SNAPSHOT_EVERY } from './stream-state.js';

const MANY = SNAPSHOT_EVERY;

let tills: Tills;
beforeEach(() => void (tills = new Tills()));
afterEach(() => tills.close());

/** A process whose stream has a snapshot, and whose keys are all in the index. */
async function withHistory() {
  const process = await tills.start();
  await process.sendMany('k', MANY);
  await process.project();
  tills.log.commitsRead = 0;
  return process;
}

describe('recall', () => {
  it('finds a key that the index has never seen', async () => {
    const { send } = await tills.start();
    await send('a');

    expect([await send('a'), await (await tills.start()).send('a')]).toEqual(['replayed', 'replayed']);
  });

  it('finds an old key through the index, without reading the stream', async () => {
    await withHistory();
    const { send } = await tills.start();

    expect([await send('k3'), await send('new')]).toEqual(['replayed', 'taken']);
    expect(tills.log.commitsRead).toBeLessThan(10);
  });

  it('asks neither the index nor the log about a key that the stream has never seen', async () => {
    const { send, cool } = await withHistory();
    await cool();
    await tills.db.schema.dropTable('key_index').execute();
    tills.log.commitsRead = 0;

    expect([await send('b'), tills.log.commitsRead]).toEqual(['taken', 0]);
  });

  it('finds a key since the last snapshot by one read, without the index', async () => {
    const { send, sendMany, cool } = await withHistory();
    await sendMany('later', 20);
    await cool();
    await tills.db.schema.dropTable('key_index').execute();
    tills.log.commitsRead = 0;

    // The other read checks the head.
    expect([await send('later3'), tills.log.commitsRead]).toEqual(['replayed', 2]);
  });

  it('reads the gap when the index is behind what the state has forgotten', async () => {
    const { send, sendMany, project, cool, models } = await tills.start();
    for (const prefix of ['a', 'b', 'c']) await sendMany(prefix, 500);
    await project();
    await cool();
    await models.reset(models.projections[0]!);

    const keys = ['a0', 'a476', 'a477', 'c499', 'new'];
    expect(await Promise.all(keys.map((key) => send(key)))).toEqual([...Array<string>(4).fill('replayed'), 'taken']);
  });

  it('gives each event once and in order, from the index, the gap, the list and the cache together', async () => {
    const keys = fc.array(fc.constantFrom('a', 'b', 'c', 'plumless', 'buckeroo'), { minLength: 1, maxLength: 3 });
    const steps = fc.array(
      fc.oneof(
        { weight: 4, arbitrary: fc.record({ keys, filler: fc.constantFrom(0, 40, 100, 300), byOther: fc.boolean() }) },
        { weight: 4, arbitrary: fc.constantFrom('project', 'cool', 'restart', 'reset', 'recall', 'bump') },
      ),
      { minLength: 10, maxLength: 25 },
    );
    let serial = 0;
    const run = fc.asyncProperty(steps, async (all) => {
      await tills.close();
      tills = new Tills();
      let other = await tills.start();
      let process = await tills.start();
      for (const step of [...all, 'recall' as const]) {
        if (step === 'project') await other.project();
        else if (step === 'cool') await process.cool();
        else if (step === 'restart') process = await tills.start();
        else if (step === 'bump') other = await tills.start({ slice: { ...tillSlice, version: 1 + (serial++ % 2) } });
        else if (step === 'reset') await other.models.reset(other.index);
        else if (step === 'recall') {
          const stored = await tills.stored();
          for (const key of new Set([...stored.filter((each) => !each.startsWith('filler')), 'a', 'never'])) {
            const recalled = await process.ledger.read(TILL, (stream) =>
              stream.recall(key).map(({ revision }) => revision),
            );
            expect(recalled).toEqual(stored.flatMap((each, revision) => (each === key ? [revision] : [])));
          }
        } else {
          const filed = [...step.keys, ...Array.from({ length: step.filler }, () => `filler${serial++}`)];
          const decider = { name: 'File', decide: () => filed.map((key) => ({ type: 'Taken', key, amount: 1 })) };
          await (step.byOther ? other : process).ledger.transact({ stream: TILL, decider, input: {}, origin });
        }
      }
    });
    await fc.assert(run, { seed: 1, numRuns: 25 });
  });

  it('tells apart two keys with one checksum', async () => {
    const { send, sendMany, project } = await tills.start();
    await send('plumless');
    await sendMany('k', MANY);
    await project();

    expect(await (await tills.start()).send('buckeroo')).toBe('taken');
  });
});

describe('a damaged key index', () => {
  const run = (statement: string) => sql.raw(statement).execute(tills.db.tables());

  it.each([
    'delete from key_index',
    'delete from key_index where revision = 3',
    'update key_index set revision = 4 where revision = 3',
    'update key_index set key = key + 1',
    'update snapshots set key_sums = null',
  ])('never decides, and is rebuilt, after: %s', async (statement) => {
    const { send, cool, ledger, index, models, project } = await withHistory();
    index.onIncomplete = () => models.reset(index);
    await cool();
    expect([await send('k3'), ledger.indexFaults]).toEqual(['replayed', 0]);
    await run(statement);

    expect([await send('k3'), ledger.indexFaults]).toEqual(['replayed', 1]);
    await project();
    tills.log.commitsRead = 0;
    expect([await send('k3'), ledger.indexFaults]).toEqual(['replayed', 1]);
    expect(tills.log.commitsRead).toBeLessThan(10);
  });

  it.each(['delete from snapshots', 'delete from checkpoints', 'drop table key_index'])(
    'gives way to the log after: %s',
    async (statement) => {
      const { send, cool } = await withHistory();
      await cool();
      await run(statement);

      expect([await send('k3'), await (await tills.start()).send('k4')]).toEqual(['replayed', 'replayed']);
    },
  );

  it('is still noticed after the stream has grown, and a sound one is never doubted', async () => {
    const { send, sendMany, project, cool, ledger } = await withHistory();
    const grow = async (prefix: string) => {
      for (let round = 0; round < 8; round++) await sendMany(`${prefix}${round} `, MANY).then(project);
      await cool();
    };
    await grow('a');
    expect([new Set(await sendMany('k', MANY)), ledger.indexFaults]).toEqual([new Set(['replayed']), 0]);

    await run(`delete from key_index where revision = 3`);
    await grow('b');
    await grow('c');
    expect(await send('k3')).toBe('replayed');
    expect(ledger.indexFaults).toBeGreaterThan(0);
  });
});

describe('snapshots', () => {
  it('are passed over when any byte has changed', async () => {
    await withHistory();
    const snapshots = tills.db.tables<{ snapshots: { state: Buffer } }>();
    const { state } = await snapshots.selectFrom('snapshots').select('state').executeTakeFirstOrThrow();
    // The total's value follows its name and a tag.
    state[state.indexOf('total') + 'total'.length + 2]! += 1;
    await snapshots.updateTable('snapshots').set({ state }).execute();

    expect(await (await tills.start()).total()).toBe(MANY);
  });

  it('save reading all but the commit they end on and those after it', async () => {
    await (await withHistory()).send('later');
    const { total } = await tills.start();
    tills.log.commitsRead = 0;

    expect(await total()).toBe(MANY + 1);
    expect(tills.log.commitsRead).toBe(2);
  });

  it('never hold what a process decided but failed to append', async () => {
    const [lost, kept, projecting] = [await tills.start(), await tills.start(), await tills.start()];
    await kept.sendMany('k', MANY - 1);
    tills.log.fates.push('lost', 'lost', 'lost', 'lost');
    expect([await outcome(lost.send('last', 50)), await kept.send('last', 7)]).toEqual(['log_unavailable', 'taken']);
    await projecting.runner.step();
    tills.log.commitsRead = 0;

    const { total, send } = await tills.start();
    expect([await total(), await send('k3'), await send('last')]).toEqual([MANY + 6, 'replayed', 'replayed']);
    expect(tills.log.commitsRead).toBeLessThan(12);
  });

  it('are passed over when they cannot be decoded', async () => {
    await withHistory();
    await tills.db
      .tables<{ snapshots: { state: Buffer } }>()
      .updateTable('snapshots')
      .set({ state: Buffer.from('junk') })
      .execute();

    expect(await (await tills.start()).total()).toBe(MANY);
  });

  it('are done without when their database is down, so that a freeze needs only the log', async () => {
    await withHistory();
    const { total } = await tills.start();
    await tills.db.close();

    expect(await total()).toBe(MANY);
  });
});

describe('a change of slices', () => {
  const counter: Slice<{ events: number }> = {
    name: 'counter',
    version: 1,
    streams: 'till-',
    initial: () => ({ events: 0 }),
    evolve(state) {
      state.events++;
    },
  };
  async function commitsReadBy(work: () => Promise<unknown>, result: unknown) {
    tills.log.commitsRead = 0;
    expect(await work()).toEqual(result);
    return tills.log.commitsRead;
  }

  it('leaves the snapshots and keys of other streams in use', async () => {
    await withHistory();
    const { runner, total, send } = await tills.start({
      more: [{ ...counter, streams: 'safe-', keysOf: () => ['k'] }],
    });
    await runner.resetOutdated();

    expect(await commitsReadBy(total, MANY)).toBe(1);
    expect(await commitsReadBy(() => send('k3'), 'replayed')).toBeLessThan(10);
  });

  it('folds a new slice from the start, and keeps the keys in use if it files none', async () => {
    await withHistory();
    const { runner, ledger, cool, send } = await tills.start({ more: [counter] });
    await runner.resetOutdated();

    expect(await ledger.read(TILL, (stream) => stream.state(counter).events)).toBe(MANY);
    await cool();
    expect(await commitsReadBy(() => send('k3'), 'replayed')).toBeLessThan(10);
  });

  it("passes over the snapshot of an older version, until the stream's next commit renews it", async () => {
    await withHistory();
    const slice: typeof tillSlice = {
      ...tillSlice,
      version: 2,
      evolve: (state, event) => void (state.total += event.type === 'Taken' ? 2 * event.amount : 0),
    };
    const upgraded = await tills.start({ slice });
    expect([await upgraded.total(), await upgraded.send('k3')]).toEqual([2 * MANY, 'replayed']);

    await upgraded.send('next', 0);
    await upgraded.project();
    expect(await commitsReadBy((await tills.start({ slice })).total, 2 * MANY)).toBe(2);
    const old = await tills.start();
    expect([await old.total(), await old.send('k3')]).toEqual([MANY, 'replayed']);
  });

  it('never trusts the keys that another version filed, whichever release runs the index', async () => {
    const old = await withHistory();
    const keysOf: typeof tillSlice.keysOf = (event) => (event.type === 'Taken' ? [event.key.toUpperCase()] : undefined);
    const upgraded = await tills.start({ slice: { ...tillSlice, version: 2, keysOf } });
    const recall = async ({ ledger, cool }: typeof old, key: string) => {
      await ledger.read(TILL, () => undefined);
      await cool();
      return commitsReadBy(
        () => ledger.read(TILL, (stream) => stream.recall(key).map(({ revision }) => revision)),
        [3],
      );
    };
    expect(await recall(upgraded, 'K3')).toBeGreaterThanOrEqual(MANY);

    for (const [indexing, key, other, otherKey] of [
      [upgraded, 'K3', old, 'k3'],
      [old, 'k3', upgraded, 'K3'],
    ] as const) {
      await indexing.send(`after ${key}`);
      await indexing.project();
      expect(await recall(indexing, key)).toBeLessThan(10);
      expect(await recall(other, otherKey)).toBeGreaterThanOrEqual(MANY);
    }
    expect([old.ledger.indexFaults, upgraded.ledger.indexFaults]).toEqual([0, 0]);
  });

  it('outdates the fallback states of only the streams that have the slice', async () => {
    const streams = [{ stream: TILL, nextRevision: MANY }];
    await tills.db.migrate('fallback-states', fallbackMigrations);
    await (await withHistory()).ledger.fallback.save(streams);
    const saved = async (more: Slice[]) => {
      await (await tills.start({ more })).ledger.fallback.save(streams);
      return (await sql`select version, state from fallback_states`.execute(tills.db.tables())).rows;
    };
    const first = await saved([]);

    expect(await saved([{ ...counter, streams: 'safe-' }])).toEqual(first);
    expect(await saved([counter])).not.toEqual(first);
  });
});

describe('a log restored from a backup', () => {
  it.each([
    ['is shorter than the snapshot', 0],
    ['has since grown past the snapshot', MANY + 5],
  ])('overrules the cache, the snapshot and the index when it %s', async (_, grown) => {
    const running = await tills.start();
    await running.send('kept');
    const restore = await tills.log.backUp();
    await running.sendMany('lost', MANY);
    await running.project();
    await running.send('lost last');
    await restore();
    tills.time += 1_000;
    await (await tills.start()).sendMany('new', grown);

    for (const [n, { send, total }] of [running, await tills.start()].entries()) {
      expect(await total()).toBe(1 + grown + n);
      expect([await send('kept'), await send(`lost${n}`)]).toEqual(['replayed', 'taken']);
      if (grown > 0) expect(await send('new3')).toBe('replayed');
    }
  });
});

describe('a broken hash chain', () => {
  const inflate = (revision: number) => {
    tills.log.alter = (commit) =>
      commit.stream === TILL && commit.revision === revision
        ? { ...commit, body: commit.body.replaceAll('"amount":1', '"amount":9') }
        : commit;
  };
  const broken = {
    code: 'log_damaged',
    details: {},
    cause: { message: `The hash chain of ${TILL} is broken at revision 3` },
  };

  it('stops that stream, and neither the index nor any other stream', async () => {
    await (await tills.start()).sendMany('k', MANY);
    inflate(3);
    const { send, project, models, ledger } = await tills.start();
    await project();
    expect(await ledger.damagedStreams()).toEqual([TILL]);

    await expect(send('new')).rejects.toMatchObject(broken);
    expect(await models.status()).toMatchObject([{ position: MANY }]);
    expect(await outcome(send('new', 1, { stream: 'till-2' }))).toBe('taken');
  });

  it('is noticed in an old commit that is recalled from behind a snapshot', async () => {
    await withHistory();
    inflate(3);

    await expect((await tills.start()).send('k3')).rejects.toMatchObject(broken);
  });

  it.each([
    ['the index', 3],
    ['the log', 3],
    ['the log', 0],
    ['the log', MANY - 1],
  ])('is noticed when a search of %s needs commit %i, which is gone', async (searched, gone) => {
    const { send, cool, models, index } = await withHistory();
    await send('last');
    await cool();
    if (searched === 'the log') await models.reset(index);
    const read = tills.log.read.bind(tills.log);
    tills.log.read = async (stream, from, limit) =>
      (await read(stream, from, limit + 1)).filter(({ revision }) => revision !== gone).slice(0, limit);

    expect(await outcome(send(`k${gone}`))).toBe('log_damaged');
  });

  it('is not what a log is taken for that goes back between two reads', async () => {
    await (await tills.start()).send('kept');
    const restore = await tills.log.backUp();
    await withHistory();
    const { send } = await tills.start();
    const read = tills.log.read.bind(tills.log);
    tills.log.read = (...range) => {
      tills.log.read = read;
      return read(...range).finally(restore);
    };

    expect(await outcome(send('k3'))).toBe('taken');
  });

  it('lets through only what stops things, and is forgotten once it is repaired', async () => {
    await (await tills.start()).sendMany('k', MANY - 1);
    inflate(3);
    const { ledger, send, total, project } = await tills.start();
    const decider = { ...take, urgent: true, worksRegardless: () => true };
    const stop = ledger.transact({ stream: TILL, decider, input: { key: 'stop', amount: 1 }, origin });
    const outcomes = [send('a'), send('b', 1, { urgent: true }), total(), stop].map(outcome);
    expect(await Promise.all(outcomes)).toEqual(['log_damaged', 'log_damaged', 'log_damaged', undefined]);
    await project();

    tills.log.alter = (commit) => commit;
    expect([await total(), await send('stop')]).toEqual([MANY, 'replayed']);
    await (await tills.start()).sendMany('later', MANY);
    await project();
    expect(await (await tills.start()).ledger.damagedStreams()).toEqual([]);
  });

  it('is told apart from a fold that fails', async () => {
    await (await tills.start()).sendMany('k', MANY);
    const evolve = () => {
      throw new Error('A bug');
    };
    const { send, project, ledger } = await tills.start({ slice: { ...tillSlice, evolve } });
    await project();

    expect([await outcome(send('new')), await ledger.damagedStreams()]).toEqual(['log_unreadable', [TILL]]);
  });
});
