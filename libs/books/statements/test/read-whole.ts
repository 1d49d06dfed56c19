import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '#core/refusal';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { readStatement, type StatementOptions, type StatementRow } from '../src/index.js';

export async function readWhole(path: string, options?: StatementOptions) {
  const rows: StatementRow[] = [];
  for await (const part of readStatement(path, options)) {
    if (part.type === 'summary') return { rows, summary: part.summary };
    rows.push(...part.rows);
  }
  throw new Error('The statement ended without a summary.');
}

/** Reads a file with this content. */
export async function readContent(content: string | Buffer, options?: StatementOptions) {
  const folder = scratchFolder();
  try {
    const path = join(folder.path, 'statement');
    await writeFile(path, content);
    return await readWhole(path, options);
  } finally {
    folder.remove();
  }
}

/** "code: message" of the Refusal that a file with this content gets. */
export async function refusalOf(content: string | Buffer, options?: StatementOptions) {
  try {
    await readContent(content, options);
  } catch (error) {
    if (error instanceof Refusal) return `${error.code}: ${error.message}`;
    throw error;
  }
  throw new Error('The statement was not refused.');
}
