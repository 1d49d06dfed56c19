import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  consistencyRanges,
  inclusionRanges,
  leafHash,
  openCheckpoint,
  provesConsistency,
  provesInclusion,
  type Range,
  rootOf,
  VerifierKey,
} from './index.js';

type Case<Field extends string> = Record<Field | 'file', string> & { proof: string[]; wantErr: boolean };

const folder = process.env.CORPORA_DIR;
if (!folder) throw new Error('Set CORPORA_DIR to the folder that holds the test corpora');
const vectors = JSON.parse(readFileSync(join(folder, 'merkle-vectors.json'), 'utf8')) as {
  leaves: string[];
  rootsBySize: string[];
  inclusion: Case<'leafIdx' | 'treeSize' | 'root' | 'leafHash'>[];
  consistency: Case<'size1' | 'size2' | 'root1' | 'root2'>[];
  signedNotes: { source: string; verifierKey: string; note: string }[];
};
const leaves = vectors.leaves.map(leafHash);
const roots = (ranges: Range[]) => ranges.map((range) => rootOf(leaves.slice(...range)));

it('gives the root at every size', () => {
  expect(vectors.rootsBySize.map((_, size) => rootOf(leaves.slice(0, size)))).toEqual(vectors.rootsBySize);
});

it.each(vectors.inclusion)('judges $file', ({ leafHash: leaf, leafIdx, treeSize, root, proof, wantErr }) => {
  expect(provesInclusion(leaf, Number(leafIdx), { size: Number(treeSize), root }, proof)).toBe(!wantErr);
});

it.each(vectors.consistency)('judges $file', ({ size1, size2, root1, root2, proof, wantErr }) => {
  const [earlier, tree] = [
    { size: Number(size1), root: root1 },
    { size: Number(size2), root: root2 },
  ];
  expect(provesConsistency(earlier, tree, proof)).toBe(!wantErr);
});

it('makes the very proofs that are valid', () => {
  const inclusion = vectors.inclusion.filter(({ wantErr }) => !wantErr);
  const consistency = vectors.consistency.filter(({ wantErr }) => !wantErr);
  expect([inclusion.length, consistency.length]).toEqual([6, 6]);
  for (const { leafIdx, treeSize, proof } of inclusion)
    expect(roots(inclusionRanges(Number(leafIdx), Number(treeSize)))).toEqual(proof);
  for (const { size1, size2, proof } of consistency)
    expect(roots(consistencyRanges(Number(size1), Number(size2)))).toEqual(proof);
});

it.each(vectors.signedNotes)('opens the note of $source, unless it is changed', ({ verifierKey, note }) => {
  const key = VerifierKey.parse(verifierKey);
  expect(key.toString()).toBe(verifierKey);
  expect(key.open(note, 'It')).toBe(note.slice(0, note.indexOf('\n\n') + 1));
  expect(() => key.open(`x${note}`, 'It')).toThrow('changed after it was signed');
});

it("reads another log's checkpoint", () => {
  const { verifierKey, note } = vectors.signedNotes[1]!;
  const { origin, size } = openCheckpoint(note, VerifierKey.parse(verifierKey), 'It');
  expect([origin, String(size)]).toEqual(note.split('\n', 2));
});
