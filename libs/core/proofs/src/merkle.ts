import { hash } from 'node:crypto';

// The Merkle tree of RFC 9162, section 2.1. Hashes are lower-case hexadecimal, which Node makes faster than buffers.

export const HASH_PATTERN = /^[0-9a-f]{64}$/;

const EMPTY_ROOT = hash('sha256', '');
const nodeInput = Buffer.alloc(65, 1);

/** The leaves from `start` up to, and without, `end`. */
export type Range = readonly [start: number, end: number];

export interface TreeHead {
  readonly size: number;
  readonly root: string;
}

export function leafHash(dataHex: string): string {
  return hash('sha256', Buffer.from(`00${dataHex}`, 'hex'));
}

export function nodeHash(left: string, right: string): string {
  nodeInput.write(left, 1, 'hex');
  nodeInput.write(right, 33, 'hex');
  return hash('sha256', nodeInput);
}

/** A tree's right edge: the roots of its complete subtrees, largest first. It is all that growing the tree needs. */
export class Frontier implements TreeHead {
  constructor(
    public size = 0,
    readonly hashes: string[] = [],
  ) {}

  get root(): string {
    return this.size === 0 ? EMPTY_ROOT : this.hashes.reduceRight((right, left) => nodeHash(left, right));
  }

  /** `onSubtree` hears of each subtree that the leaf completes, with the number of leaves under it. */
  add(leaf: string, onSubtree?: (width: number, root: string) => void): void {
    let root = leaf;
    this.size++;
    for (let width = 2; this.size % width === 0; width *= 2) {
      root = nodeHash(this.hashes.pop() ?? '', root);
      onSubtree?.(width, root);
    }
    this.hashes.push(root);
  }
}

export function rootOf(leaves: readonly string[]): string {
  const frontier = new Frontier();
  for (const leaf of leaves) frontier.add(leaf);
  return frontier.root;
}

/** Where a subtree of two leaves or more divides: after the largest power of two that leaves something over. */
export function splitOf([start, end]: Range): number {
  let width = 1;
  while (width * 2 < end - start) width *= 2;
  return start + width;
}

/** Walks from the root towards a leaf until `isThere`. The siblings passed come deepest first. */
function descend(index: number, size: number, isThere: (range: Range) => boolean): { at: Range; siblings: Range[] } {
  const siblings: Range[] = [];
  let at: Range = [0, size];
  while (!isThere(at)) {
    const split = splitOf(at);
    const [left, right]: [Range, Range] = [
      [at[0], split],
      [split, at[1]],
    ];
    siblings.unshift(index < split ? right : left);
    at = index < split ? left : right;
  }
  return { at, siblings };
}

/** The subtrees whose roots are the inclusion proof of a leaf, for `0 <= index < size`. */
export function inclusionRanges(index: number, size: number): Range[] {
  return descend(index, size, ([start, end]) => end - start === 1).siblings;
}

/** The subtrees whose roots are the consistency proof, for `0 < earlier <= size`. */
export function consistencyRanges(earlier: number, size: number): Range[] {
  const { at, siblings } = descend(earlier - 1, size, ([, end]) => end === earlier);
  // A subtree that starts at 0 is the earlier tree itself, whose root the verifier has.
  return at[0] === 0 ? siblings : [at, ...siblings];
}

function isBelow(index: number, size: number): boolean {
  return Number.isSafeInteger(index) && Number.isSafeInteger(size) && index >= 0 && index < size;
}

const areHashes = (...hashes: string[]): boolean => hashes.every((text) => HASH_PATTERN.test(text));

export function provesInclusion(leaf: string, index: number, tree: TreeHead, proof: readonly string[]): boolean {
  if (!isBelow(index, tree.size)) return false;
  const ranges = inclusionRanges(index, tree.size);
  if (ranges.length !== proof.length || !areHashes(leaf, ...proof)) return false;
  const root = ranges.reduce((below, [start], step) => {
    const sibling = proof[step] ?? '';
    return start < index ? nodeHash(sibling, below) : nodeHash(below, sibling);
  }, leaf);
  return root === tree.root;
}

/** Every tree extends the empty one, so a proof from size 0 would say nothing, and is refused. */
export function provesConsistency(earlier: TreeHead, tree: TreeHead, proof: readonly string[]): boolean {
  if (!isBelow(earlier.size - 1, tree.size)) return false;
  if (earlier.size === tree.size) return proof.length === 0 && earlier.root === tree.root;
  const ranges = consistencyRanges(earlier.size, tree.size);
  if (ranges.length !== proof.length || !areHashes(earlier.root, ...proof)) return false;
  let [before, after] = [earlier.root, earlier.root];
  ranges.forEach(([start, end], step) => {
    const sibling = proof[step] ?? '';
    if (end === earlier.size) [before, after] = [sibling, sibling];
    else if (start < earlier.size) [before, after] = [nodeHash(sibling, before), nodeHash(sibling, after)];
    else after = nodeHash(after, sibling);
  });
  return before === earlier.root && after === tree.root;
}
