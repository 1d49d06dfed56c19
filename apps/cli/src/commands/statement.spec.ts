import { spawnSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  GENERATED_MAPPING,
  sampleEntries,
  writeStatement,
} from '../../../../libs/books/statements/test/statement-files.js';
import { scratchFolder } from '../../../../test/support/scratch.js';

const folder = scratchFolder();
afterAll(folder.remove);
const file = join(folder.path, 'statement.csv');

const PROGRAM = `
  import { Command } from 'commander';
  import { addStatementCommands } from './dist/apps/cli/src/commands/statement.js';
  const program = new Command();
  addStatementCommands(program);
  await program.parseAsync(process.argv.slice(1), { from: 'user' });
`;

function read(...flags: string[]) {
  const args = ['--input-type=module', '--eval', PROGRAM, 'statement', 'read', file, ...flags];
  return spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1e7 });
}

it.each([0, 2500])('prints %d rows as one JSON document', async (count) => {
  await writeStatement(file, 'wechatpay', sampleEntries(count));
  const { stdout, stderr } = read('--json', '--progress');
  const { format, rows, summary } = JSON.parse(stdout) as { format: string; rows: object[]; summary: object };
  expect([format, rows.length]).toEqual(['wechatpay', count]);
  expect(summary).toMatchObject({ rowCount: count, ownTotalsChecked: true });
  const first = { kind: 'payment', amountMinor: 100, currency: 'CNY', occurredAt: '2025-03-10T00:00:00.000Z' };
  expect(rows.slice(0, 1)).toMatchObject(count ? [first] : []);
  expect(stderr.includes('Read 100% (2500 rows)')).toBe(count > 0);
});

it('prints the totals of a mapped file, in the zone given', async () => {
  const mapping = join(folder.path, 'mapping.json');
  writeFileSync(mapping, `\uFEFF${JSON.stringify(GENERATED_MAPPING)}`);
  await writeStatement(file, 'csv', sampleEntries(2));
  const { stdout } = read('--mapping', mapping, '--time-zone', 'Asia/Tokyo');
  expect(stdout).toContain('Rows: 2, from 2025-03-09T15:00:00.000Z');
  expect(stdout).toMatch(/payment +CNY +2 +81\.19 +0\.49 +0\.00 +80\.70\n/);
});

it('prints nothing of a file that is refused at its last line', async () => {
  await writeStatement(file, 'stripe', sampleEntries(2500));
  appendFileSync(file, 'txn_cut,2025-03');
  expect(read('--json')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('Line 2502') });
});
