import { Spool } from './spool.js';

it('gives each bucket back whole and in order, from disk and from memory', async () => {
  const spool = new Spool<[number, string]>();
  const padding = '退款,"'.repeat(500);
  for (let index = 0; index < 9_000; index++) {
    spool.add(index % 3, [index, padding]);
    await spool.spill();
  }
  for (const bucket of [2, 0, 1]) {
    const items = spool.take(bucket);
    expect(items.map(([index]) => index)).toEqual(Array.from({ length: 3_000 }, (_, index) => 3 * index + bucket));
    expect(items.every(([, text]) => text === padding)).toBe(true);
  }
  await spool.close();
});
