import { Readable } from 'node:stream';
import fc from 'fast-check';
import { countersign } from '../../../test/support/service.js';
import { linesIn } from './json-lines.js';

async function linesOf(chunks: Iterable<string>, maxLength: number) {
  const lines: string[] = [];
  for await (const some of linesIn(Readable.from(chunks), maxLength)) lines.push(...some);
  return lines;
}

it('finds the same lines wherever the chunks end', async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', '\r', '\n'), minLength: 1, maxLength: 4 }));
  const property = fc.asyncProperty(chunks, async (parts) => {
    expect(await linesOf(parts, Infinity)).toEqual(parts.join('').split(/\r\n|\r|\n/));
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

it('does not wait for the end of a line that is too long', async () => {
  function* endless() {
    for (yield 'a\n'; ;) yield 'bb';
  }
  expect(await linesOf(endless(), 5)).toEqual(['a', 'bbbbbb']);
});

it('answers the lines before one that is too long, and names it', async () => {
  const input = `{"text": "9元"}\n{"text": "${'9'.repeat(4 * 2 ** 20)}"}\n`;
  expect(await countersign(['amount', '--jsonl'], { input })).toEqual({
    code: 1,
    stdout: expect.stringContaining('"9.00"'),
    stderr: 'countersign: Line 2 is over 4 MiB.\n',
  });
});
