import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readAmount, type Mention } from './index.js';

function cases<T>(file: string): T[] {
  const folder = process.env.CORPORA_DIR;
  if (!folder) throw new Error('Set CORPORA_DIR to the folder that holds the test corpora');
  return readFileSync(join(folder, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);
}

it('finds exactly the labelled amounts in at least 95% of the public cases', () => {
  const all = cases<{ text: string; amounts: Mention[] }>('amounts.jsonl');
  const exact = all.filter(({ text, amounts }) => isDeepStrictEqual(readAmount(text).mentions, amounts));
  expect(exact.length / all.length).toBeGreaterThanOrEqual(0.95);
});

it('reads at least 90% of the payment utterances right, and none with a wrong total', () => {
  const all = cases<{ text: string; total: string | null; currency: string | null }>('utterances.jsonl');
  const missed = all.filter(({ text, total, currency }) => {
    const read = readAmount(text).total;
    return (read?.value ?? null) !== total || (read?.currency ?? null) !== currency;
  });
  expect(missed.filter(({ text }) => readAmount(text).total !== null)).toEqual([]);
  expect(1 - missed.length / all.length).toBeGreaterThanOrEqual(0.9);
});
