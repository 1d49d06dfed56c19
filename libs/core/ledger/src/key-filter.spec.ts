import fc from 'fast-check';
import { KeyFilter } from './key-filter.js';
import { checksumOf } from './stream-keys.js';

it('never denies a key that was added, also once copied into a snapshot', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' }), { maxLength: 300 }), (keys) => {
      const filter = new KeyFilter();
      for (const key of keys) filter.add(checksumOf(key));
      const copy = new KeyFilter(structuredClone(filter.bits));
      expect(keys.filter((key) => !copy.mayHold(checksumOf(key)))).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('tells most new keys from a thousand old ones', () => {
  const filter = new KeyFilter();
  const orders = (from: number) => Array.from({ length: 1_000 }, (_, index) => `order video ${from + index}`);
  for (const key of orders(0)) filter.add(checksumOf(key));
  expect(orders(1_000).filter((key) => filter.mayHold(checksumOf(key))).length).toBeLessThan(80);
});
