import { createHash } from 'node:crypto';
import {
  consistencyRanges,
  inclusionRanges,
  leafHash,
  provesConsistency,
  provesInclusion,
  type Range,
  rootOf,
} from './merkle.js';

const SIZES = Array.from({ length: 20 }, (_, index) => index + 1);
const data = SIZES.map((size) => Buffer.alloc(size, size));
const leaves = data.map((bytes) => leafHash(bytes.toString('hex')));
const roots = (ranges: Range[]) => ranges.map((range) => rootOf(leaves.slice(...range)));
const headAt = (size: number) => ({ size, root: rootOf(leaves.slice(0, size)) });

/** The definition, with no thought for speed. */
function definedRoot(items: Buffer[]): Buffer {
  const split = 2 ** (Math.ceil(Math.log2(items.length)) - 1);
  const parts =
    items.length === 1
      ? [Buffer.of(0), items[0]!]
      : [Buffer.of(1), definedRoot(items.slice(0, split)), definedRoot(items.slice(split))];
  return createHash('sha256').update(Buffer.concat(parts)).digest();
}

/** The proof too long, too short, and with each hash replaced. */
const spoiled = (proof: string[]) => [
  [...proof, leaves[0]!],
  ...proof.flatMap((_, step) => [proof.toSpliced(step, 1), proof.with(step, 'ab'.repeat(32))]),
];

it('has the root that RFC 9162 defines', () => {
  for (const size of SIZES) expect(headAt(size).root).toBe(definedRoot(data.slice(0, size)).toString('hex'));
});

it('proves each leaf at its own index and no other, by its own proof and no other', () => {
  for (const head of SIZES.map(headAt)) {
    leaves.slice(0, head.size).forEach((leaf, index) => {
      const proof = roots(inclusionRanges(index, head.size));
      expect([-1, 0, ...SIZES].filter((at) => provesInclusion(leaf, at, head, proof))).toEqual([index]);
      expect(spoiled(proof).some((other) => provesInclusion(leaf, index, head, other))).toBe(false);
    });
  }
});

it('proves that a tree extends each of its prefixes, and no other tree', () => {
  for (const head of SIZES.map(headAt)) {
    for (const earlier of SIZES.slice(0, head.size).map(headAt)) {
      const proof = roots(consistencyRanges(earlier.size, head.size));
      expect(provesConsistency(earlier, head, proof)).toBe(true);
      expect(provesConsistency({ ...earlier, root: 'ab'.repeat(32) }, head, proof)).toBe(false);
      expect(spoiled(proof).some((other) => provesConsistency(earlier, head, other))).toBe(false);
    }
  }
});
