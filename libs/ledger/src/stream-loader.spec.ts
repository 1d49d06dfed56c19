import fc from 'fast-check';
import { origin, outcome, TILL, Tills, tillSlice } from '../test/tills.js';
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
    expect(await outcome(send('k3'))).toBe('log_unavailable');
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
        { weight: 4, arbitrary: fc.constantFrom('project', 'cool', 'restart', 'reset', 'recall') },
      ),
      { minLength: 10, maxLength: 25 },
    );
    let serial = 0;
    const run = fc.asyncProperty(steps, fc.boolean(), async (all, withOffers) => {
      await tills.close();
      tills = new Tills();
      const other = await tills.start();
      const start = async () => {
        const started = await tills.start();
        if (withOffers) started.index.onOffer = (offer) => other.index.accept(offer);
        return started;
      };
      let process = await start();
      for (const step of [...all, 'recall' as const]) {
        if (step === 'project') await other.project();
        else if (step === 'cool') await process.cool();
        else if (step === 'restart') process = await start();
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

describe('snapshots', () => {
  it('save reading all but the commit they end on and those after it', async () => {
    await (await withHistory()).send('later');
    const { total } = await tills.start();
    tills.log.commitsRead = 0;

    expect(await total()).toBe(MANY + 1);
    expect(tills.log.commitsRead).toBe(2);
  });

  it('are passed over, with the index, by a new version of a slice until both are rebuilt', async () => {
    await withHistory();
    const slice: typeof tillSlice = {
      ...tillSlice,
      version: 2,
      evolve: (state, { amount }) => void (state.total += 2 * amount),
    };
    const upgraded = await tills.start({ slice });
    expect([await upgraded.total(), await upgraded.send('k3')]).toEqual([2 * MANY, 'replayed']);

    await upgraded.runner.resetOutdated();
    await upgraded.project();
    tills.log.commitsRead = 0;
    expect(await (await tills.start({ slice })).total()).toBe(2 * MANY);
    expect(tills.log.commitsRead).toBe(1);
    const old = await tills.start();
    expect([await old.total(), await old.send('k3')]).toEqual([MANY, 'replayed']);
  });

  it('are taken from the process that decided, unless what it decided never landed', async () => {
    const [lost, kept, projecting] = [await tills.start(), await tills.start(), await tills.start()];
    for (const { index } of [lost, kept]) index.onOffer = (offer) => projecting.index.accept(offer);
    await kept.sendMany('k', MANY - 1);
    tills.log.fates.push('lost', 'lost', 'lost', 'lost');
    expect([await outcome(lost.send('last', 50)), await kept.send('last', 7)]).toEqual(['log_unavailable', 'taken']);
    tills.log.commitsRead = 0;
    await projecting.runner.step();
    expect(tills.log.commitsRead).toBeLessThan(3);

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
  const broken = { code: 'log_unavailable', cause: { message: `The hash chain of ${TILL} is broken at revision 3` } };

  it('stops that stream, and neither the index nor any other stream', async () => {
    await (await tills.start()).sendMany('k', MANY);
    inflate(3);
    const { send, project, models } = await tills.start();
    await project();

    await expect(send('new')).rejects.toMatchObject(broken);
    expect(await models.status()).toMatchObject([{ position: MANY }]);
    expect(await outcome(send('new', 1, { stream: 'till-2' }))).toBe('taken');
  });

  it('is noticed in an old commit that is recalled from behind a snapshot', async () => {
    await withHistory();
    inflate(3);

    await expect((await tills.start()).send('k3')).rejects.toMatchObject(broken);
  });
});
