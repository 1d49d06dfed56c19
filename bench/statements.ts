// Usage: node dist/bench/statements.js [ROWS] [FORMAT...]
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseColumnMapping, readStatement } from '#finance';
import {
  GENERATED_FORMATS,
  GENERATED_MAPPING,
  sampleEntries,
  writeStatement,
} from '../libs/finance/test/statement-files.js';
import { scratchFolder } from '../test/support/scratch.js';
import { peakMegabytes, rounded, stopwatch } from './support/figures.js';

const MEGABYTE = 1_000_000;

async function measure(path: string, format: string): Promise<object> {
  const mapping = format === 'csv' ? parseColumnMapping(GENERATED_MAPPING) : undefined;
  const spent = stopwatch();
  let rows = 0;
  for await (const part of readStatement(path, { mapping })) if (part.type === 'rows') rows += part.rows.length;
  const { ms, cpuMicroseconds } = spent();
  return {
    format,
    rows,
    fileMB: Math.round(statSync(path).size / MEGABYTE),
    seconds: rounded(ms / 1_000, 2),
    cpuSeconds: rounded(cpuMicroseconds / 1e6, 2),
    peakMB: peakMegabytes(),
  };
}

/** Each file is read by a process of its own, so that the peak memory is the reader's alone. */
async function compare(rows: number, formats: readonly string[]): Promise<unknown[]> {
  const folder = scratchFolder();
  const path = join(folder.path, 'statement.csv');
  const results: unknown[] = [];
  try {
    for (const format of GENERATED_FORMATS.filter((name) => formats.length === 0 || formats.includes(name))) {
      for (const count of [Math.ceil(rows / 10), rows]) {
        await writeStatement(path, format, sampleEntries(count));
        const args = [fileURLToPath(import.meta.url), '--read', path, format];
        results.push(JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })));
      }
    }
  } finally {
    folder.remove();
  }
  return results;
}

const [first = '1000000', ...rest] = process.argv.slice(2);
if (first === '--read') console.log(JSON.stringify(await measure(rest[0] ?? '', rest[1] ?? '')));
else console.table(await compare(Number(first), rest));
