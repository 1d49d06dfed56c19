import { chain } from '../test/log-contract.js';
import { contentOf, sampleLog } from '../test/sample-log.js';
import { copyLog } from './copy.js';

it('goes on from where an interrupted copy stopped, and then has nothing to do', async () => {
  const [from, to] = [await sampleLog(1_200), await sampleLog(0)];
  const interrupt = () => {
    throw new Error('interrupted');
  };
  await expect(copyLog(from, to, interrupt)).rejects.toThrow('interrupted');

  const steps: number[] = [];
  expect(await copyLog(from, to, ({ verified }) => steps.push(verified))).toEqual({
    verified: 1_200,
    copied: 700,
    position: 1_200,
  });

  expect(steps).toEqual([500, 1_000, 1_200]);
  expect(await to.readAll(0, 2_000)).toEqual(await from.readAll(0, 2_000));
  expect(await copyLog(from, to)).toMatchObject({ copied: 0 });
});

it.each([
  ['an altered body', { body: '{}\n{"type":"Forged"}' }],
  ['a gap', { revision: 7 }],
])('copies nothing of a page with %s', async (_, change) => {
  const [from, to] = [await sampleLog(5), await sampleLog(0)];
  await from.append([{ ...chain('user-x', [1])[0]!, ...change }]);

  await expect(copyLog(from, to)).rejects.toThrow(/hash chain is broken at revision \d of user-x/);
  expect(await contentOf(to)).toEqual([]);
});

it('refuses a target with other commits, the same in another order, or an altered one', async () => {
  const from = await sampleLog(5);
  const [first, second] = await contentOf(from);

  for (const held of [chain('user-x', [1]), [second!, first!], [{ ...first!, body: '{}' }]]) {
    const to = await sampleLog(0);
    for (const commit of held) await to.append([commit]);

    await expect(copyLog(from, to)).rejects.toThrow('not a prefix');
    expect(await contentOf(to)).toEqual(held);
  }
});

it('refuses a target that is ahead of the source', async () => {
  await expect(copyLog(await sampleLog(0), await sampleLog(1))).rejects.toThrow('more commits');
});

it('notices another writer to the target', async () => {
  const [from, to] = [await sampleLog(600), await sampleLog(0)];
  await expect(copyLog(from, to, () => void to.append(chain('user-x', [1])))).rejects.toThrow('not a prefix');
});
