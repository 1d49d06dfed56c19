import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ProvableCommit, headerLine } from './entry.js';

export const BUNDLE_FILES = {
  checkpoint: 'checkpoint',
  commits: 'commits.jsonl',
  /** Only for the whole log. */
  leaves: 'leaves',
  /** Only for one stream. */
  head: 'head',
} as const;

const PRIVATE = { mode: 0o600 };

export interface BundleContents {
  readonly checkpoint: string;
  readonly pages: AsyncIterable<readonly ProvableCommit[]>;
  /** For one stream: its signed head, asked for once the pages have been read. */
  readonly head?: () => string;
}

/** Into an empty folder. The checkpoint comes last, so that an interrupted export is never taken for a cut log. */
export async function writeBundle(folder: string, { checkpoint, pages, head }: BundleContents): Promise<void> {
  const path = (file: keyof typeof BUNDLE_FILES): string => join(folder, BUNDLE_FILES[file]);
  const write = async (page: readonly ProvableCommit[], flush = false): Promise<void> => {
    const options = { ...PRIVATE, flush };
    await appendFile(path('commits'), page.map((entry) => `${headerLine(entry)}\n${entry.body}\n`).join(''), options);
    if (!head) await appendFile(path('leaves'), page.map(({ hash }) => `${hash}\n`).join(''), options);
  };
  for await (const page of pages) await write(page);
  await write([], true);
  if (head) await writeFile(path('head'), head(), { ...PRIVATE, flush: true });
  await writeFile(path('checkpoint'), checkpoint, { ...PRIVATE, flush: true });
}
