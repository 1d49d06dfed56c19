import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_APPEND_BYTES } from '#core/event-log';
import { Clock } from '#core/time';
import { origin, outcome, TILL, Tills } from '../test/tills.js';
import { parseCommit } from './recorded-commit.js';
import { MAX_QUEUED_PER_STREAM } from './stream-queues.js';

let tills: Tills;
beforeEach(() => void (tills = new Tills()));
afterEach(() => tills.close());

/** Lets one more append be sent, and holds it and all later ones until the result is called. */
async function holdAppends(first: () => unknown) {
  let release = () => undefined as unknown;
  tills.log.gate = new Promise((resolve) => (release = () => resolve(undefined)));
  const before = tills.log.appends.length;
  first();
  while (tills.log.appends.length === before) await nextTurn();
  return release;
}

describe('batching', () => {
  it('decides what queued behind an append as one batch, each command seeing those before it', async () => {
    const { send } = await tills.start();
    const sent = ['a', 'b', 'b', 'c', 'd'].map((key) => outcome(send(key, 1, { limit: 3 })));

    expect(await Promise.all(sent)).toEqual(['taken', 'taken', 'replayed', 'taken', 'over_limit']);
    expect(tills.log.appends.map((commits) => commits.length)).toEqual([1, 2]);
  });

  it('answers nobody, not even a replay or a refusal, until the batch has landed', async () => {
    const { send, total } = await tills.start();
    const answered = jest.fn();
    const sent: Promise<unknown>[] = [];
    const release = await holdAppends(() => {
      void total();
      sent.push(...['a', 'a', 'b'].map((key) => outcome(send(key, 1, { limit: 1 })).finally(answered)));
    });
    await nextTurn();
    expect(answered).not.toHaveBeenCalled();

    release();
    expect(await Promise.all(sent)).toEqual(['taken', 'replayed', 'over_limit']);
  });

  it('fails only the command whose decider has a bug', async () => {
    const { send, ledger } = await tills.start();
    const bug = new TypeError('a bug');
    const decider = {
      name: 'Broken',
      decide: () => {
        throw bug;
      },
    };
    const sent = [send('a'), send('b'), ledger.transact({ stream: TILL, decider, input: {}, origin }), send('c')];

    expect(await Promise.all(sent.map(outcome))).toEqual(['taken', 'taken', bug, 'taken']);
    expect(await tills.stored()).toEqual(['a', 'b', 'c']);
  });

  it('splits a batch that no store would take, and keeps its order', async () => {
    const { sendMany } = await tills.start();
    const prefix = '账'.repeat(10_000);
    await sendMany(prefix, 40);

    const sizes = tills.log.appends.map((commits) => Buffer.byteLength(commits.map(({ body }) => body).join('')));
    expect(Math.max(...sizes)).toBeLessThan(MAX_APPEND_BYTES);
    expect((await tills.stored()).map((key) => Number(key.slice(prefix.length)))).toEqual([...Array(40).keys()]);
  });
});

describe('two ledgers', () => {
  it('never pass a limit between them', async () => {
    const both = [await tills.start(), await tills.start()];
    const sent = Array.from({ length: 60 }, (_, n) => outcome(both[n % 2]!.send(`k${n}`, 1, { limit: 40 })));

    expect((await Promise.all(sent)).filter((result) => result === 'taken')).toHaveLength(40);
    expect(await tills.stored()).toHaveLength(40);
  });

  it('take a key once, even when they decide the very same thing at the same moment', async () => {
    const both = [await tills.start(), await tills.start()];

    expect((await Promise.all(both.map(({ send }) => send('a')))).sort()).toEqual(['replayed', 'taken']);
  });

  it('check the head before a refusal or a read, which have no append to do it for them', async () => {
    const [one, other] = [await tills.start(), await tills.start()];
    await one.send('a', 10);
    await other.send('back', -10);
    expect(await one.send('b', 5, { limit: 10 })).toBe('taken');
    expect(await other.total()).toBe(5);
  });

  it('wait out a small difference between clocks', async () => {
    const slow = Object.assign(new Clock(), { now: () => tills.time - 5_000 });
    await (await tills.start()).send('a');
    await (await tills.start({ clock: slow })).send('b');

    const commits = await tills.log.read(TILL, 0, 10);
    expect(commits.map((commit) => parseCommit(commit).context.at)).toEqual([tills.time, tills.time]);
  });
});

describe('an append whose outcome is unknown', () => {
  it.each(['lost', 'answer lost'] as const)('is sent again as it was: %s', async (fate) => {
    const { send } = await tills.start();
    tills.log.fates.push(fate);

    expect(await send('a')).toBe('taken');
    expect(tills.log.appends).toEqual([tills.log.appends[0], tills.log.appends[0]]);
    expect(await tills.stored()).toEqual(['a']);
  });

  it.each([
    ['lost', 'taken'],
    ['answer lost', 'replayed'],
  ] as const)('ends in a refusal when it stays unknown, and a retry finds out: %s', async (fate, retried) => {
    const { send, total } = await tills.start();
    await send('a');
    tills.log.fates.push(fate, 'lost', 'lost', 'lost');

    await expect(send('b')).rejects.toMatchObject({ code: 'log_unavailable', details: { retryAfterSeconds: 1 } });
    expect(await send('b')).toBe(retried);
    expect(await total()).toBe(2);
  });

  it('is decided again when it did not land and another process has written since', async () => {
    const [one, other] = [await tills.start(), await tills.start()];
    tills.log.fates.push('lost');
    const sent: Promise<unknown>[] = [];
    const release = await holdAppends(() => sent.push(outcome(one.send('a', 1, { limit: 1 }))));
    tills.log.gate = undefined;
    tills.log.fates.length = 0;
    await other.send('b');
    tills.log.fates.push('lost');
    release();

    expect(await sent[0]).toBe('over_limit');
    expect(await tills.stored()).toEqual(['b']);
  });
});

describe('overload', () => {
  it('refuses commands for a full stream, yet takes an urgent one and puts it first', async () => {
    const { send, sendMany } = await tills.start();
    const release = await holdAppends(() => send('first'));
    const queued = sendMany('k', MAX_QUEUED_PER_STREAM);

    await expect(send('more')).rejects.toMatchObject({ code: 'too_many_commands', details: { retryAfterSeconds: 1 } });
    const others = [send('stop', 1, { urgent: true }), send('a', 1, { stream: 'till-2' })];
    release();
    await Promise.all([queued, ...others]);
    const stored = await tills.stored();
    expect(stored.slice(0, 3)).toEqual(['first', 'stop', 'k0']);
    expect(stored).toHaveLength(MAX_QUEUED_PER_STREAM + 2);
  });

  it('refuses further streams when too many are busy, but not for an urgent command', async () => {
    const { send } = await tills.start();
    const sent = Array.from({ length: 5_001 }, (_, n) => outcome(send('a', 1, { stream: `till-busy-${n}` })));
    const urgent = send('stop', 1, { urgent: true });

    expect((await Promise.all(sent)).filter((result) => result !== 'taken')).toEqual(['overloaded']);
    expect(await urgent).toBe('taken');
  });

  it('keeps urgent commands in the order they came, so that the last word stands', async () => {
    const { send } = await tills.start();
    const urgent = { urgent: true };
    await Promise.all([send('first'), send('pay'), send('unfreeze', 1, urgent), send('freeze', 1, urgent)]);

    expect(await tills.stored()).toEqual(['first', 'unfreeze', 'freeze', 'pay']);
  });
});
