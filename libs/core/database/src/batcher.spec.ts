import { Batcher } from './batcher.js';

function recording(name: string, flushes: string[]) {
  return new Batcher((items: number[]) => {
    flushes.push(`${name} ${items.join()}`);
    return items;
  }, 3);
}

it('flushes callers together, at most so many at once, and keeps them together through the next batcher', async () => {
  const flushes: string[] = [];
  const [first, second] = [recording('first', flushes), recording('second', flushes)];

  const results = await Promise.all([1, 2, 3, 4].map(async (item) => second.add(await first.add(item))));

  expect(results).toEqual([1, 2, 3, 4]);
  expect(flushes.sort()).toEqual(['first 1,2,3', 'first 4', 'second 1,2,3', 'second 4']);
});

it('lets the event loop turn while one caller keeps it busy', async () => {
  const batcher = recording('only', []);
  const timer = jest.fn();
  setTimeout(timer, 1);
  for (let item = 0; item < 1e6 && timer.mock.calls.length === 0; item++) await batcher.add(item);
  expect(timer).toHaveBeenCalled();
});

it('fails the callers of a failed flush, and serves the next', async () => {
  const batcher = new Batcher(jest.fn().mockRejectedValueOnce(new Error('full')).mockResolvedValue(['stored']), 3);
  await expect(batcher.add(1)).rejects.toThrow('full');
  expect(await batcher.add(2)).toBe('stored');
});
