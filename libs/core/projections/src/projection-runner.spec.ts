import { randomUUID } from 'node:crypto';
import { EMPTY_HEAD, nextCommit } from '#core/event-log';
import { outcome, type Taken, Tills } from '../../ledger/test/tills.js';
import type { Projection } from './projection.js';

let tills: Tills;
beforeEach(() => void (tills = new Tills()));
afterEach(() => tills.close());

/** A row for each event, with no key, so that a batch applied twice shows. */
function listing(name: string, afterWriting: () => void = () => undefined): Projection {
  return {
    name,
    version: '1',
    tables: [name],
    migrations: { '001': (db) => db.schema.createTable(name).addColumn('key', 'text').execute() },
    async apply(db, commits) {
      await db.insertMany(
        name,
        commits.flatMap(({ events }) => events.map((event) => ({ key: (event as Taken).key }))),
      );
      afterWriting();
    },
  };
}

async function rows(name: string) {
  const found = await tills.db.tables<Record<string, { key: string }>>().selectFrom(name).select('key').execute();
  return found.map(({ key }) => key);
}

const list = listing('list');
const fail = () => {
  throw new Error('a bug');
};

it('applies a batch once when two runners race for it', async () => {
  const both = [await tills.start({ projections: [list] }), await tills.start({ projections: [list] })];
  await both[0]!.sendMany('k', 2);
  await Promise.all(both.map(({ runner }) => runner.step()));

  expect(await rows('list')).toEqual(['k0', 'k1']);
});

it('leaves a projection to its owner until the lease has run out', async () => {
  const [owner, other] = [await tills.start({ projections: [list] }), await tills.start({ projections: [list] })];
  await owner.send('a');
  await owner.runner.step();
  await owner.send('b');
  expect(await other.runner.step()).toBe(0);

  tills.time += 3_000;
  expect(await other.runner.step()).toBe(1);
  expect(await rows('list')).toEqual(['a', 'b']);
});

describe('a failing projection', () => {
  it('keeps nothing of its batch, holds up nobody, and is tried again after a pause', async () => {
    const flaky = listing('flaky', jest.fn().mockImplementationOnce(fail));
    const { send, runner } = await tills.start({ projections: [flaky, list] });
    await send('a');
    await runner.step();
    await send('b');
    await runner.step();
    expect([await rows('flaky'), await rows('list')]).toEqual([[], ['a', 'b']]);

    tills.time += 1_000;
    await runner.step();
    expect(await rows('flaky')).toEqual(['a', 'b']);
  });

  it('ends a rebuild with an error', async () => {
    const broken = listing('broken', fail);
    const { send, runner } = await tills.start({ projections: [broken] });
    await send('a');

    expect(await outcome(runner.rebuild([broken]))).toBe('rebuild_failed');
  });
});

it('answers a query only once the model holds what was acknowledged before it', async () => {
  const { send, models, runner } = await tills.start({ projections: [list] });
  await send('a');
  const answer = models.fresh(list).then(() => rows('list'));
  await send('b');
  await runner.step();

  expect(await answer).toEqual(['a', 'b']);
});

it('refuses queries during a rebuild, while commands go on', async () => {
  const { send, models, project } = await tills.start({ projections: [list] });
  await send('a');
  await project();
  await models.reset(list);
  expect([await outcome(models.fresh(list)), await send('b')]).toEqual(['read_model_rebuilding', 'taken']);

  await project();
  expect([await models.fresh(list), await rows('list')]).toEqual([tills.db, ['a', 'b']]);
});

it('rebuilds for a new version, which the old release then leaves alone', async () => {
  const old = await tills.start({ projections: [list] });
  await old.send('a');
  await old.project();
  const upgraded = await tills.start({ projections: [{ ...list, version: '2' }] });
  await upgraded.runner.resetOutdated();
  await old.project();
  expect(await rows('list')).toEqual([]);

  await upgraded.project();
  expect(await rows('list')).toEqual(['a']);
});

describe('a log restored underneath a checkpoint', () => {
  async function restored(beforeRestoring: 'follow' | 'start a rebuild') {
    const process = await tills.start({ projections: [list] });
    await process.send('kept');
    const restore = await tills.log.backUp();
    await process.sendMany('lost', 2);
    await (beforeRestoring === 'follow' ? process.project() : process.models.reset(list));
    await restore();
    return process;
  }

  it.each([0, 2, 3])('is noticed, and the model rebuilt, after %i new commits', async (count) => {
    const { sendMany, project } = await restored('follow');
    await sendMany('new', count);
    await project();

    expect(await rows('list')).toEqual(await tills.stored());
  });

  it('stops queries from being answered with the lost history, even with no runner', async () => {
    const { models } = await restored('follow');

    expect(await outcome(models.fresh(list))).toBe('read_model_rebuilding');
  });

  it('does not leave a rebuild waiting for commits that are gone', async () => {
    const { models, project } = await restored('start a rebuild');
    await project();
    await project();

    expect([await outcome(models.fresh(list)), await rows('list')]).toEqual([tills.db, ['kept']]);
  });
});

describe('a batch', () => {
  it('takes page after page in one transaction, and keeps none of them if the last fails', async () => {
    const afterWriting = jest.fn().mockReturnValueOnce(undefined).mockImplementationOnce(fail);
    const { sendMany, runner } = await tills.start({ projections: [listing('late', afterWriting), list] });
    for (const prefix of ['a', 'b', 'c']) await sendMany(prefix, 500);

    expect(await runner.step()).toBe(1_500);
    expect([await rows('late'), await rows('list')]).toEqual([[], await tills.stored()]);
  });

  /** One step, during which `arrivals` more commits come, one each time that the batch looks for any. */
  async function stepWhileArriving(waiting: number, arrivals: number, { lingers = true, msEach = 0 } = {}) {
    const { sendMany, send, runner } = await tills.start({ projections: [list] });
    await sendMany('k', waiting);
    const lastPosition = tills.log.lastPosition.bind(tills.log);
    let left = arrivals;
    jest.spyOn(tills.log, 'lastPosition').mockImplementation(async () => {
      if (left > 0) await send(`late${left--}`);
      tills.time += msEach;
      return lastPosition();
    });
    return runner.step({ lingers });
  }

  it('lingers for commits that keep arriving, until the log goes quiet', async () => {
    expect(await stepWhileArriving(200, 3)).toBe(203);
    expect(await rows('list')).toEqual(await tills.stored());
  });

  it('lingers no longer than about a millisecond for each of its commits', async () => {
    expect(await stepWhileArriving(200, 10, { msEach: 100 })).toBe(202);
  });

  it.each([
    ['under a light load', 5, true],
    ['unless it is told to', 200, false],
  ])('does not linger %s', async (_, waiting, lingers) => {
    expect(await stepWhileArriving(waiting, 3, { lingers })).toBe(waiting);
  });

  it('lets a model that was behind join the others, however busy the log', async () => {
    const { send, runner, models } = await tills.start({ projections: [list] });
    await send('a');
    await runner.step();
    await models.reset(list);
    const readAll = tills.log.readAll.bind(tills.log);
    jest.spyOn(tills.log, 'readAll').mockImplementation(async (position, limit) => {
      await tills.log.append([nextCommit(`till-${randomUUID()}`, EMPTY_HEAD, {}, [{ type: 'Other' }])]);
      return readAll(position, limit);
    });
    await runner.step();

    expect(await models.status()).toMatchObject([{ position: 2 }, { position: 2 }]);
  });
});
