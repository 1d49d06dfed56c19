import { outcome, TILL, Tills, tillSlice } from '../test/tills.js';
import { SNAPSHOT_EVERY } from './key-index.js';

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
    const { send, cool } = await tills.start();
    await send('a');
    await cool();
    await tills.db.schema.dropTable('key_index').execute();
    tills.log.commitsRead = 0;

    expect([await send('b'), tills.log.commitsRead]).toEqual(['taken', 0]);
    expect(await outcome(send('a'))).toBe('log_unavailable');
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

  it('gives each event once and in order, from the index, the gap and the cache together', async () => {
    const { ledger, project, cool, models, runner } = await tills.start();
    const decider = { name: 'Again', decide: () => [{ type: 'Taken', key: 'a', amount: 1 }] };
    const again = () => ledger.transact({ stream: TILL, decider, input: {}, origin: { actor: [], traceId: '' } });
    await again();
    const page = await tills.log.readAll(0, 10);
    await again();
    await project();
    await cool();
    await again();
    await models.reset(models.projections[0]!);
    jest.spyOn(tills.log, 'readAll').mockResolvedValueOnce(page);
    await runner.step();

    expect(await ledger.read(TILL, (stream) => stream.recall('a').map(({ revision }) => revision))).toEqual([0, 1, 2]);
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
