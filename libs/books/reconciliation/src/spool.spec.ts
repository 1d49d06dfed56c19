import { Spool } from './spool.js';

it('gives each bucket back whole and in order, from disk and from memory', async () => {
  const spool = await Spool.open<[number, string]>();
  const padding = (index: number) => '退款,"'.repeat(index % 100 === 0 ? 5_000 : index % 50);
  for (let index = 0; index < 9_000; index++) spool.add(index % 3, [index, padding(index)]);
  for (const bucket of [2, 0, 1]) {
    const items = spool.take(bucket);
    expect(items.map(([index]) => index)).toEqual(Array.from({ length: 3_000 }, (_, index) => 3 * index + bucket));
    expect(items.every(([index, text]) => text === padding(index))).toBe(true);
  }
  await spool.close();
});
